//! The bytecode, and the loop that runs it for one item or for many side by side.
//!
//! There are no jumps, so every item of a block takes the same instructions, and one instruction is a
//! short loop that vectorises. Each is the runtime's own operation, which is why a loaded system gives
//! the same bits as a compiled one. Routines and rare operations are calls of kernels, which take the
//! items of a block one at a time.

use std::ops::Range;

use fuzzy_core::defuzzify::level_rows;
use fuzzy_core::math::norm::{SNorm, TNorm};
use fuzzy_core::math::op;
use fuzzy_model::formula::Op;
use fuzzy_model::lists::Collect;

use super::Real;
use super::kernels::{LoadedKernel, Workspace};
use super::tables::numbers;

/// One function of the plan. Its first registers hold the compiled inputs, the previous outputs, its
/// results, and then its constants.
pub struct Bytecode<F> {
    /// Instructions with one opcode go together, so that it is looked at once for all of them.
    pub runs: Vec<(Opcode, Vec<Instruction<F>>)>,
    pub calls: Vec<KernelCall>,
    pub constants: Vec<F>,
    /// How many registers it uses.
    pub registers: usize,
    pub results: Range<usize>,
    pub reads_previous: bool,
}

impl Bytecode<f64> {
    /// The same code with its constants in another float type.
    #[inline(never)]
    pub fn rounded<F: Real>(self) -> Bytecode<F> {
        let Self { runs, calls, constants, registers, results, reads_previous } = self;
        let rounded = |&Instruction { to, from, constant }: &_| Instruction {
            to,
            from,
            constant: F::of(constant),
        };
        let runs = runs.iter().map_vec(|(opcode, run)| (*opcode, run.iter().map_vec(rounded)));
        Bytecode { runs, calls, constants: numbers(&constants), registers, results, reads_previous }
    }
}

/// The number of a kernel, with the registers that it reads and writes.
pub struct KernelCall {
    pub kernel: usize,
    pub arguments: Vec<u32>,
    /// The index of each result that is wanted, and its register.
    pub results: Vec<(usize, u32)>,
}

#[derive(Clone, Copy)]
pub struct Instruction<F> {
    /// The register to write, or for `Opcode::CALL` the number of the call.
    pub to: u32,
    pub from: [u32; 4],
    pub constant: F,
}

/// What an instruction does, as one bit. Testing bits takes only direct branches. A `match` would jump
/// through a table, and a CPU that is guarded against Spectre takes 10 ns for each such jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Opcode(u64);

impl Opcode {
    pub const CALL: Self = Self::new(OpcodeName::Call);
    pub const COPY: Self = Self::new(OpcodeName::Copy);
    pub const FILL: Self = Self::new(OpcodeName::Fill);

    const fn new(name: OpcodeName) -> Self {
        Self(1 << name as u32)
    }

    /// Its first turn from `turn` on, when every opcode has one in each round.
    pub fn next_turn(self, turn: usize) -> usize {
        turn + (self.0.trailing_zeros() as usize).wrapping_sub(turn) % u64::BITS as usize
    }
}

/// A value for each of `WIDTH` × `PARTS` items. Each part is worked on as one vector.
pub type LaneRegister<F, const WIDTH: usize, const PARTS: usize> = [[F; WIDTH]; PARTS];

/// Runs the arm of an opcode. Each group is passed over in one test.
macro_rules! dispatch {
    ($opcode:ident, $({ $($name:ident => $body:expr,)* })*) => {
        $(if $opcode.0 & const { 0 $(| Opcode::new(OpcodeName::$name).0)* } != 0 {
            $(if $opcode.0 & const { Opcode::new(OpcodeName::$name).0 } != 0 { $body } else)* {}
        } else)* {}
    };
}

macro_rules! instructions {
    (
        with_constants { $($pair:ident $first:ident $second:ident = $paired:ident;)* }
        plain { $($plain:ident = $function:ident($($operand:ident $at:literal),*);)* }
        norms { $($norm:ident = $side:ident($family:ident::$variant:ident);)* }
    ) => {
        /// The opcodes, in the order of their turns.
        enum OpcodeName {
            $($first, $second, $pair,)*
            $($plain,)*
            $($norm,)*
            Call,
            Fill,
            Copy,
        }

        impl Opcode {
            /// `None` for an operation that only a kernel does.
            pub fn of(op: &Op) -> Option<Self> {
                Some(Self::new(match op {
                    $(Op::$pair => OpcodeName::$pair,)*
                    $(Op::$plain => OpcodeName::$plain,)*
                    $(Op::$side($family::$variant) => OpcodeName::$norm,)*
                    _ => return None,
                }))
            }

            /// The form of an operation that holds this operand itself.
            pub fn with_constant(op: &Op, side: usize) -> Option<Self> {
                Some(Self::new(match op {
                    $(Op::$pair => if side == 0 { OpcodeName::$first } else { OpcodeName::$second },)*
                    _ => return None,
                }))
            }
        }

        /// Runs the code on every lane, but its kernels only on the first `count`. It is inlined so
        /// that it is compiled for the caller's instruction set.
        #[inline(always)]
        pub fn run<F: Real, const WIDTH: usize, const PARTS: usize>(
            code: &Bytecode<F>,
            kernels: &[LoadedKernel<F>],
            registers: &mut [LaneRegister<F, WIDTH, PARTS>],
            count: usize,
            workspace: &mut Workspace<F>,
        ) {
            for (opcode, run) in &code.runs {
                dispatch! {
                    opcode,
                    { $($pair => lanes!(registers, run, _k, |a 0, b 1| op::$paired(a, b)),)* }
                    { $($second => lanes!(registers, run, k, |a 0| op::$paired(a, k)),)* }
                    { $($first => lanes!(registers, run, k, |b 0| op::$paired(k, b)),)* }
                    {
                        Fill => lanes!(registers, run, k, | | k),
                        Copy => lanes!(registers, run, _k, |a 0| a),
                        Call => for Instruction { to, .. } in run {
                            call(&code.calls[*to as usize], kernels, registers, count, workspace);
                        },
                    }
                    { $($plain => lanes!(registers, run, _k, |$($operand $at),*| op::$function($($operand),*)),)* }
                    { $($norm => lanes!(registers, run, _k, |a 0, b 1| $family::$variant.apply(a, b)),)* }
                }
            }
        }
    };
}

/// Runs the instructions of one run. A part is read whole before it is written, so that it
/// vectorises though the registers may be the same. `while` is several times as quick as `for` in a
/// debug build.
macro_rules! lanes {
    ($registers:ident, $run:ident, $constant:ident, |$($operand:ident $at:literal),*| $value:expr) => {
        for instruction in $run {
            let (to, $constant) = (instruction.to as usize, instruction.constant);
            $(let $operand = instruction.from[$at] as usize;)*
            assert!(to < $registers.len() $(&& $operand < $registers.len())*);
            let mut part = 0;
            while part < PARTS {
                $(let $operand = $registers[$operand][part];)*
                let (mut result, mut lane) = ([F::ZERO; WIDTH], 0);
                while lane < WIDTH {
                    $(let $operand = $operand[lane];)*
                    result[lane] = $value;
                    lane += 1;
                }
                $registers[to][part] = result;
                part += 1;
            }
        }
    };
}

instructions! {
    with_constants {
        Sub ConstantMinus MinusConstant = sub;
        Mul ConstantTimes TimesConstant = mul;
        Add ConstantPlus PlusConstant = add;
        Min ConstantMin MinConstant = min;
        Max ConstantMax MaxConstant = max;
        Div ConstantOver OverConstant = div;
    }
    plain {
        Abs = abs(a 0);
        Sqrt = sqrt(a 0);
        IfLess = if_less(a 0, b 1, then 2, otherwise 3);
        IfNan = if_nan(a 0, b 1, then 2, otherwise 3);
        TieMargin = tie_margin(degree 0, slack 1);
        AlongTrapezoid = along_trapezoid(left 0, right 1, share 2);
        Exp2 = exp2(a 0);
        Exp2InRange = exp2_in_range(a 0);
        Log2 = log2(a 0);
        RoughLog2 = rough_log2(a 0);
    }
    norms {
        BoundedDifference = And(TNorm::BoundedDifference);
        ProbabilisticSum = Or(SNorm::ProbabilisticSum);
        BoundedSum = Or(SNorm::BoundedSum);
        EinsteinProduct = And(TNorm::Einstein);
        EinsteinSum = Or(SNorm::Einstein);
    }
}

/// Runs a kernel for each of the first `count` items.
#[inline(never)]
fn call<F: Real, const WIDTH: usize, const PARTS: usize>(
    KernelCall { kernel, arguments, results }: &KernelCall,
    kernels: &[LoadedKernel<F>],
    registers: &mut [LaneRegister<F, WIDTH, PARTS>],
    count: usize,
    workspace: &mut Workspace<F>,
) {
    let kernel = &kernels[*kernel];
    let places = (0..count.min(WIDTH * PARTS)).map(|item| (item / WIDTH, item % WIDTH));
    match (kernel, &results[..]) {
        (LoadedKernel::Levels(table), &[(0, a), (1, b), (2, c), (3, d)]) => {
            let from = arguments[0] as usize;
            for (part, lane) in places {
                let rows = level_rows(table, registers[from][part][lane]);
                for (to, value) in [a, b, c, d].into_iter().zip(rows) {
                    registers[to as usize][part][lane] = value;
                }
            }
        }
        _ => {
            for (part, lane) in places {
                for (value, &from) in workspace.arguments.iter_mut().zip(arguments) {
                    *value = registers[from as usize][part][lane];
                }
                let found = kernel.run(workspace);
                for &(item, to) in results {
                    registers[to as usize][part][lane] = found[item];
                }
            }
        }
    }
}
