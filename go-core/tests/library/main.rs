//! The rules, the playout and their text.

mod batches;
mod oracle;
mod rules;
mod text;
