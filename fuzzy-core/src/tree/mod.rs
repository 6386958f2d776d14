//! What decision trees need at run time.
