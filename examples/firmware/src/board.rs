//! A simulated heat sink with a fan, in place of your ADC and PWM drivers.

use crate::control::Cooling;

const ROOM_CELSIUS: f32 = 25.0;
const JOULES_PER_KELVIN: f32 = 20.0;
/// The heat that leaves with the fan off, and what each percent of duty adds, in watts a kelvin.
const STILL_AIR: f32 = 0.4;
const PER_PERCENT: f32 = 0.016;

/// The state of the temperature sensor.
#[derive(Clone, Copy)]
pub enum Probe {
    Working,
    Unplugged,
    Shorted,
}

pub struct Board {
    pub celsius: f32,
    pub watts: f32,
    pub probe: Probe,
}

impl Board {
    pub fn new() -> Self {
        Self { celsius: ROOM_CELSIUS, watts: 0.0, probe: Probe::Working }
    }

    pub fn read_sensors(&self) -> Cooling {
        let temperature = match self.probe {
            Probe::Working => self.celsius,
            Probe::Unplugged => f32::NAN,
            Probe::Shorted => 300.0,
        };
        Cooling { temperature, load: self.watts }
    }

    pub fn blow_for_a_second(&mut self, duty: f32) {
        let lost = (self.celsius - ROOM_CELSIUS) * (STILL_AIR + PER_PERCENT * duty);
        self.celsius += (self.watts - lost) / JOULES_PER_KELVIN;
    }
}
