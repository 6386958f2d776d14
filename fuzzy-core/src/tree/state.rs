//! The state that agents keep for their trees. Its bits are a stored format: they must always open.

use core::hint::select_unpredictable;

/// The last choice of a node with `hold(...)` or `sticky(...)`, and for `hold` when it was made.
///
/// Keep one for each such node in each agent. The default is empty, so assigning it forces a new
/// choice. With the `serde` feature it is stored as the `u64` of [`to_bits`](Self::to_bits).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hold {
    /// The arm's key, which has its top bit set. Version 1 of the format has the arm's position here,
    /// counted from 1. 0 is no choice.
    arm: u32,
    chosen_at: u32,
}

impl Hold {
    /// An empty one, like the default.
    pub const fn new() -> Self {
        Self::from_bits(0)
    }

    /// The state for a save file: the arm's key in the high 32 bits, and the time of the choice in
    /// the low 32. An empty `Hold` is 0. Every later release opens these bits.
    ///
    /// A key has its top bit set, and stands for the label or the code of the arm's branch. A high
    /// half without that bit is version 1 of the format: the arm's position, counted from 1.
    pub const fn to_bits(self) -> u64 {
        (self.arm as u64) << 32 | self.chosen_at as u64
    }

    /// The inverse of [`to_bits`](Self::to_bits). Any bits will do: an arm that the node does not
    /// have means a new choice.
    pub const fn from_bits(bits: u64) -> Self {
        Self { arm: (bits >> 32) as u32, chosen_at: bits as u32 }
    }
}

/// A reading of the caller's clock, in any unit.
pub type Time = u32;

/// Checks the type of a node's place.
#[inline(always)]
pub fn place(hold: &mut Hold) -> &mut Hold {
    hold
}

/// The position of the stored arm among those that have these keys, or `N`.
#[inline(always)]
pub fn stored_arm<const N: usize>(hold: Hold, keys: &[u32; N]) -> usize {
    // A key is far above any position, so this takes only version 1.
    let old = hold.arm.wrapping_sub(1);
    let mut position = if old < N as u32 { old as usize } else { N };
    for (arm, &key) in keys.iter().enumerate() {
        position = select_unpredictable(key == hold.arm, arm, position);
    }
    position
}

/// The arm that still stands, or `N` if a new choice is due.
#[inline(always)]
pub fn held<const N: usize>(hold: Hold, now: Time, duration: Time, keys: &[u32; N]) -> usize {
    if now.wrapping_sub(hold.chosen_at) < duration { stored_arm(hold, keys) } else { N }
}

/// The state after choosing `arm`. An `else` comes after the arms with keys, and is never held.
#[inline(always)]
pub fn hold<const N: usize>(arm: usize, now: Time, keys: &[u32; N]) -> Hold {
    match keys.get(arm) {
        Some(&key) => Hold { arm: key, chosen_at: now },
        None => Hold::new(),
    }
}

/// Stores `new`, and says whether that is a change.
#[inline(always)]
pub fn update(state: &mut Hold, new: Hold) -> bool {
    core::mem::replace(state, new) != new
}

/// A flag with hysteresis: one condition turns it on and another turns it off, so that a value
/// hovering at a threshold does not make an agent flicker.
///
/// The default is off. With the `serde` feature it is stored as a `bool`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Latch {
    on: bool,
}

impl Latch {
    /// One that is off, like the default.
    pub const fn new() -> Self {
        Self::from_bits(0)
    }

    /// Turns on if `on`, otherwise off if `off`, otherwise stays. Returns the new state.
    #[inline]
    pub const fn update(&mut self, on: bool, off: bool) -> bool {
        self.on = on | (self.on & !off);
        self.on
    }

    /// The state, without updating it.
    #[inline]
    pub const fn is_on(self) -> bool {
        self.on
    }

    /// The state for a save file: 1 for on, 0 for off. Every release keeps this layout.
    pub const fn to_bits(self) -> u8 {
        self.on as u8
    }

    /// The inverse of [`to_bits`](Self::to_bits). Anything but 0 is on.
    pub const fn from_bits(bits: u8) -> Self {
        Self { on: bits != 0 }
    }
}

#[cfg(feature = "serde")]
mod stored {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Hold, Latch};

    impl Serialize for Hold {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.to_bits().serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Hold {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            u64::deserialize(deserializer).map(Self::from_bits)
        }
    }

    impl Serialize for Latch {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.on.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Latch {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            bool::deserialize(deserializer).map(|on| Self { on })
        }
    }
}
