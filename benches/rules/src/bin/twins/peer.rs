//! The blends in liba, a C library whose `pid_fuzzy` looks up three gains in such tables.

use liba::{mf, pid_fuzzy};

pub struct Liba {
    controller: pid_fuzzy,
    /// The controller holds pointers into these.
    _tables: (Vec<f32>, Vec<Vec<f32>>, Vec<u32>),
}

impl Liba {
    /// `gains` has one table for each output. liba passes over a gain whose table is null.
    pub fn new(peaks: [f32; 7], and: u32, gains: Vec<Vec<f32>>) -> Self {
        let mut terms = Vec::new();
        for at in 0..7_usize {
            terms.extend([
                mf::TRI as f32,
                peaks[at.saturating_sub(1)],
                peaks[at],
                peaks[6.min(at + 1)],
            ]);
        }
        let mut room = vec![0_u32; pid_fuzzy::BFUZZ(2).div_ceil(4)];
        let mut controller = pid_fuzzy::new();
        controller.set_opr(and).set_bfuzz(bytemuck::cast_slice_mut(&mut room), 2);
        let table = |gain: usize| gains.get(gain).map_or(std::ptr::null(), Vec::as_ptr);
        // SAFETY: the signature is that of liba's header, and `Self` keeps the tables alive. Its
        // Rust wrapper takes slices, and so cannot leave a gain out.
        unsafe {
            a_pid_fuzzy_set_rule(
                &mut controller,
                7,
                terms.as_ptr(),
                terms.as_ptr(),
                table(0),
                table(1),
                table(2),
            );
        }
        Self { controller, _tables: (terms, gains, room) }
    }

    /// The gains for an error and its change, in one number. liba also takes one step of the PID.
    pub fn gains(&mut self, error: f32, change: f32) -> f32 {
        self.controller.pid.err = error - change;
        self.controller.run(error, 0.0);
        let pid = &self.controller.pid;
        pid.kp + 2.0 * pid.ki + 4.0 * pid.kd
    }
}

unsafe extern "C" {
    fn a_pid_fuzzy_set_rule(
        controller: *mut pid_fuzzy,
        terms: u32,
        error: *const f32,
        change: *const f32,
        p: *const f32,
        i: *const f32,
        d: *const f32,
    );
}
