//! The controller: a tree picks the mode, and a fuzzy system sets the speed.

use fuzzy_rules::{InputError, Latch, decision_tree, fuzzy_rules};

fuzzy_rules! {
    /// What the ADC reads at 0 °C, and how many counts a kelvin and a watt are.
    pub const FREEZING: u16 = 1000;
    pub const PER_KELVIN: u16 = 20;
    pub const PER_WATT: u16 = 25;
    /// The period of the PWM timer.
    pub const FULL: u16 = 1000;

    /// How hard the fan should blow.
    #[options(float = none, and = product, aggregation = sum)]
    pub system Cooling {
        const COOL = FREEZING + 35 * PER_KELVIN;
        const WARM = FREEZING + 55 * PER_KELVIN;
        const HOT = FREEZING + 75 * PER_KELVIN;

        /// The heat sink. The range is the sensor's, -40 to 125 °C, so a count outside it is a fault.
        input temperature: u16 in 200..=3500 {
            cool: falling(COOL, WARM),
            warm: triangle(COOL, WARM, HOT),
            hot: rising(WARM, HOT),
        }
        /// The power drawn. It tells of heat before the sensor feels it.
        input load: u16 in 0..=4095 {
            light: falling(20 * PER_WATT, 80 * PER_WATT),
            heavy: rising(20 * PER_WATT, 80 * PER_WATT),
        }
        /// The timer's compare value.
        output duty: u16 by blend { whisper: 200, steady: 500, strong: 750, full: FULL }

        table duty by temperature, load {
                  light    heavy;
            cool: whisper  steady;
            warm: steady   strong;
            hot:  full     full;
        }

        expect { temperature: FREEZING + 45 * PER_KELVIN, load: 0 } => { duty: 350 };

        /// The fail-safe: a hot sink gets the full fan, whatever the load.
        ensure duty >= FULL when temperature >= HOT;
        /// The fan never stalls, and never slows as the sink heats up or the load grows.
        ensure duty in 200..=FULL;
        ensure duty rises with temperature;
        ensure duty rises with load;
    }
}

/// What the fan is told to do.
#[derive(Clone, Copy)]
pub enum Command {
    Off,
    Run { duty: u16 },
    Overheated,
    SensorFault(InputError),
}

impl Command {
    /// When in doubt, blow.
    pub fn duty(self) -> u16 {
        match self {
            Self::Off => 0,
            Self::Run { duty } => duty,
            Self::Overheated | Self::SensorFault(_) => FULL,
        }
    }
}

/// What the controller remembers, so that the fan does not chatter at a threshold.
#[derive(Default)]
pub struct Memory {
    overheated: Latch,
    running: Latch,
}

decision_tree! {
    /// In °C.
    const TRIP: u16 = 85;
    const START: u16 = 40;

    /// One step of the control loop.
    pub tree Fan(sensors: Cooling, memory: &mut Memory) -> Command {
        let celsius: u16 = sensors.temperature.saturating_sub(FREEZING) / PER_KELVIN;
        let health: Result<(), InputError> = sensors.check();

        /// Is a sensor broken?
        if let Err(fault) = health {
            Command::SensorFault(fault)
        } else {
            /// Has it reached 85 °C, and not yet come back under 70?
            if memory.overheated.update(celsius >= TRIP, celsius < 70) {
                Command::Overheated
            } else {
                /// Has it reached 40 °C, and not yet come back under 35?
                if memory.running.update(celsius >= START, celsius < 35) {
                    Command::Run { duty: sensors.eval().duty }
                } else {
                    Command::Off
                }
            }
        }
    }

    /// The fail-safes, which hold whatever the latches remember.
    ensure Fan is Command::SensorFault(_) when health.is_err();
    ensure Fan is Command::Overheated | Command::SensorFault(_) when celsius >= TRIP;
    ensure Fan is not Command::Off when celsius >= START;
}
