//! Ideal shares, then victims, decided from a snapshot of the scheduler.
