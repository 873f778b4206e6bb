//! Printing diagnostics.

use std::io::Write;
use std::time::Duration;

use verlan::{Diagnostic, Style};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With the source line, and the place underlined
    #[default]
    Human,
    /// One line each, as editors parse: `file:line:column: error V0130: message`
    Short,
    /// One JSON object a line
    Json,
}

/// Writes to standard error, in colour only if that is a terminal.
pub fn print(diagnostics: &[Diagnostic], format: Format) {
    for diagnostic in diagnostics {
        let text = match format {
            Format::Human => diagnostic.render(Style::Colored) + "\n\n",
            Format::Short => diagnostic.render(Style::Short) + "\n",
            Format::Json => diagnostic.to_json() + "\n",
        };
        // There is nowhere left to report a failure to.
        _ = anstream::stderr().write_all(text.as_bytes());
    }
}

pub fn print_ir(step: &str, ir: &str) {
    _ = writeln!(std::io::stderr(), "=== after {step}\n{ir}");
}

pub fn print_timings(timings: &[(&str, Duration)]) {
    let total: Duration = timings.iter().map(|timing| timing.1).sum();
    for (step, time) in timings.iter().chain(timings.first().map(|_| ("total", total)).as_ref()) {
        let share = 100.0 * time.div_duration_f64(total);
        _ = writeln!(std::io::stderr(), "{step:24}{:10.3} ms{share:6.1} %", time.as_secs_f64() * 1e3);
    }
}
