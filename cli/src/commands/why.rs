use crate::context::{current_folder, with_history};
use crate::exit::{Exit, Result, failure};
use crate::frame::Run;
use crate::place;
use crate::terminal::{self, Style, paint, plain, print, print_json};
use crate::text::turn::prompt_text;
use crate::text::{plural, time_text};
use turnback_core::history::Author;
use turnback_core::query::Origin;

/// Show the turn and prompt behind each line of a file
#[derive(clap::Args)]
pub struct Why {
    /// A file, one line of it, or a range such as a.ts:7-12
    #[arg(value_name = "PATH[:LINE]")]
    place: String,
    /// Print an array of lines
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    line: u32,
    text: &'a str,
    #[serde(flatten)]
    origin: Option<&'a Origin>,
}

impl Run for Why {
    fn run(self) -> Result {
        let (path, wanted) = place::parse(&self.place)?;
        let blame = with_history(|workspace| Ok(workspace.why(path, Some(&current_folder()?))?))?;
        let count = blame.lines.len();
        if wanted.is_some_and(|wanted| wanted.start as usize >= count.max(1)) {
            return Err(failure(format!("{} has {}.", blame.path, plural(count, "line"))));
        }
        let origins =
            blame.runs.iter().flat_map(|run| run.lines.range().map(|index| (index, run.origin.as_ref())));
        let lines: Vec<Line> = origins
            .filter(|(index, _)| wanted.is_none_or(|wanted| wanted.range().contains(index)))
            .map(|(index, origin)| Line { line: index + 1, text: &blame.lines[index as usize], origin })
            .collect();
        if self.json {
            print_json(&lines);
            return Ok(Exit::DONE);
        }
        terminal::page();
        let (width, mut shown) = (count.to_string().len(), String::new());
        for run in lines.chunk_by(|one, next| one.origin == next.origin) {
            let heading = heading(run[0].origin);
            if heading != shown {
                print(&heading);
                shown = heading;
            }
            for Line { line, text, .. } in run {
                print(format!("  {}  {}", paint(Style::Dim, format!("{line:>width$}")), plain(text)));
            }
        }
        Ok(Exit::DONE)
    }
}

fn heading(origin: Option<&Origin>) -> String {
    let Some(origin) = origin else { return paint(Style::Dim, "earlier than the history") };
    let label = match (origin.turn, origin.author) {
        (Some(turn), Author::Uncertain) => format!("turn {turn}?"),
        (Some(turn), _) => format!("turn {turn}"),
        (None, Author::Agent | Author::Uncertain) => "turn".into(),
        (None, Author::Outside) => "outside".into(),
        (None, Author::Undo) => "undo".into(),
        (None, Author::Redo) => "redo".into(),
    };
    let agent = origin.agent.as_ref().map(|agent| format!("{} · ", plain(agent))).unwrap_or_default();
    let facts = paint(Style::Dim, agent + &time_text(origin.at));
    let prompt = paint(Style::Cyan, prompt_text(origin.prompt.as_deref().unwrap_or_default()));
    format!("{}  {facts}  {prompt}", paint(Style::Bold, label)).trim_end().to_owned()
}
