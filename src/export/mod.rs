//! Pictures, films, pages and other shader languages.
