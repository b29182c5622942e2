//! What clients and ApplicationMasters do.
