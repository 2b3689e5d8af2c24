//! Reading and lowering, without a driver.
