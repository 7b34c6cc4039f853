use crate::context::home;
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::native::world;
use crate::terminal::print;
use clap::builder::PossibleValuesParser;
use serde_json::Value;
use turnback_engine::settings::{Settings, read_settings, write_settings};

/// Show the settings, or change one for all workspaces
#[derive(clap::Args)]
#[command(after_help = "Example:\n  turnback config historyMiB 500")]
pub struct Config {
    /// The setting
    #[arg(value_parser = PossibleValuesParser::new(Settings::default().by_name().keys().cloned()))]
    name: Option<String>,
    /// A number, on or off, or a list such as '["~/clients", "*.sqlite"]'
    #[arg(allow_negative_numbers = true)]
    value: Option<String>,
}

fn value_of(typed: &str) -> Value {
    match typed {
        "on" => true.into(),
        "off" => false.into(),
        _ => serde_json::from_str(typed).unwrap_or_else(|_| typed.into()),
    }
}

impl Run for Config {
    fn run(self) -> Result {
        let (world, home) = (world(), home());
        if let (Some(name), Some(typed)) = (&self.name, &self.value) {
            write_settings(&*world, &home, [(name.clone(), value_of(typed))].into_iter().collect())?;
        }
        for (name, value) in read_settings(&*world, &home)?.by_name() {
            if self.name.as_ref().is_none_or(|asked| *asked == name) {
                print(format_args!(
                    "{name} {}",
                    value.as_f64().map_or(value.to_string(), |number| number.to_string())
                ));
            }
        }
        Ok(Exit::DONE)
    }
}
