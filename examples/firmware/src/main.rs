//! A fan controller for a Cortex-M4F, with no allocator. `cargo run --release` starts it in QEMU.
#![no_std]
#![no_main]

mod board;
mod control;

use board::{Board, Probe};
use control::{Command, Fan, Memory};
use cortex_m as _; // The critical section that printing needs.
use cortex_m_semihosting::{debug, heprintln, hprint, hprintln};

/// What happens to the board: a name, its load in watts, and the state of its sensor.
const DAY: [(&str, f32, Probe); 7] = [
    ("idle", 2.0, Probe::Working),
    ("working", 20.0, Probe::Working),
    ("unplugged", 20.0, Probe::Unplugged),
    ("shorted", 20.0, Probe::Shorted),
    ("overloaded", 130.0, Probe::Working),
    ("easing off", 100.0, Probe::Working),
    ("idle again", 2.0, Probe::Working),
];
const SECONDS_EACH: u32 = 600;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut board = Board::new();
    let mut memory = Memory::default();
    let mut command = Command::Off;

    for (name, watts, probe) in DAY {
        (board.watts, board.probe) = (watts, probe);
        for _ in 0..SECONDS_EACH {
            command = Fan::decide(board.read_sensors(), &mut memory);
            board.blow_for_a_second(command.duty());
        }
        report(name, &board, command);
    }
    exit(debug::EXIT_SUCCESS)
}

fn report(name: &str, board: &Board, command: Command) {
    // Printing floats would take more flash than all the rest.
    let whole = |value: f32| (value + 0.5) as u32;
    hprint!("{:<10} {:>3} C  fan {:>3}%  ", name, whole(board.celsius), whole(command.duty()));
    match command {
        Command::Off => hprintln!("off"),
        Command::Run { .. } => hprintln!("running"),
        Command::Overheated => hprintln!("overheated"),
        Command::SensorFault(fault) => hprintln!("{}", fault),
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    heprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}

fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}
