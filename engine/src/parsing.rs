//! Asks a file's parser about a text.

use crate::context::WorkspaceContext;
use serde::de::DeserializeOwned;
use turnback_core::outline::Outline;
use turnback_core::query::Syntax;
use turnback_core::unpick::Parser;
use turnback_parsers::Question;
use turnback_parsers::syntax::{Language, language_of};

impl WorkspaceContext {
    fn ask_parser<T: DeserializeOwned>(
        &self,
        question: fn(Language) -> Question,
        path: &str,
        text: &str,
    ) -> Option<T> {
        serde_json::from_str(&self.world.parse(&question(language_of(path)?), text)?).ok()
    }
}

impl Parser for WorkspaceContext {
    fn check_text(&self, path: &str, text: &str) -> Syntax {
        let answer = self.ask_parser(|language| Question::Syntax { language }, path, text);
        answer.unwrap_or_else(|| Syntax::Unchecked { reason: "no parser could read it".to_owned() })
    }

    fn outline_text(&self, path: &str, text: &str) -> Option<Outline> {
        self.ask_parser(|language| Question::Outline { language }, path, text)
    }
}
