//! The front end.

pub mod lexer;
