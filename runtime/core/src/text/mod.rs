//! Reading RON as people save it.
