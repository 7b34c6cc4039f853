//! Times as people read and type them. `offset` tells how many milliseconds the user's clock is ahead of
//! UTC at a given time.

use std::time::{Duration, UNIX_EPOCH};

const SECOND: f64 = 1000.0;
const MINUTE: f64 = 60.0 * SECOND;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
/// The end of the year 9999.
const LAST_TIME: f64 = 253_402_300_799_000.0;

/// `2026-03-31 14:00:05`.
pub fn second_text(at: f64, offset: impl Fn(f64) -> f64) -> String {
    let local = UNIX_EPOCH + Duration::from_millis((at + offset(at)).clamp(0.0, LAST_TIME) as u64);
    humantime::format_rfc3339_seconds(local).to_string().replace('T', " ").replace('Z', "")
}

/// `2026-03-31 14:00`.
pub fn minute_text(at: f64, offset: impl Fn(f64) -> f64) -> String {
    second_text(at, offset)[..16].to_owned()
}

/// A day alone means its start, and a time of day alone the last time that the clock showed it.
pub fn parse(typed: &str, now: f64, offset: impl Fn(f64) -> f64) -> Result<f64, String> {
    let text = typed.trim().to_ascii_lowercase();
    ago(&text).map(|span| now - span).or_else(|| on_calendar(&text, now, offset)).ok_or_else(|| {
        let examples = r#""12:00", "2 hours ago", "yesterday 3pm" or "2026-03-31 14:00""#;
        format!("{typed:?} is not a time such as {examples}.")
    })
}

fn ago(text: &str) -> Option<f64> {
    if text == "now" {
        return Some(0.0);
    }
    let span = text.strip_suffix(" ago").unwrap_or(text);
    let one = ["a ", "an "].iter().find_map(|article| span.strip_prefix(article));
    let span = one.map_or(span.to_owned(), |unit| format!("1 {unit}"));
    Some(humantime::parse_duration(&span).ok()?.as_millis() as f64)
}

fn on_calendar(text: &str, now: f64, offset: impl Fn(f64) -> f64) -> Option<f64> {
    let from_local = |local: f64| local - offset(local - offset(local));
    let today = ((now + offset(now)) / DAY).floor() * DAY;
    let named = [("today", today), ("yesterday", today - DAY)];
    let named = named.into_iter().find_map(|(name, day)| Some((day, text.strip_prefix(name)?)));
    let Some((day, rest)) = named.or_else(|| date(text)) else {
        let local = today + time_of_day(text)?;
        return Some(from_local(if from_local(local) > now { local - DAY } else { local }));
    };
    let rest = rest.trim_start_matches(" at ").trim_start_matches(['t', ' ']);
    let (time, zone) = rest.split_at(rest.find(['z', '+', '-']).unwrap_or(rest.len()));
    let local = day + if rest.is_empty() { 0.0 } else { time_of_day(time.trim())? };
    match zone.split_at_checked(1) {
        None => Some(from_local(local)),
        Some(("z", "")) => Some(local),
        Some(("+", ahead)) => Some(local - zone_offset(ahead)?),
        Some(("-", behind)) => Some(local + zone_offset(behind)?),
        _ => None,
    }
}

/// The day that the text begins with, and the rest.
fn date(text: &str) -> Option<(f64, &str)> {
    let (date, rest) = text.split_at_checked(10)?;
    let start = humantime::parse_rfc3339(&format!("{date}T00:00:00Z")).ok()?;
    Some((start.duration_since(UNIX_EPOCH).ok()?.as_millis() as f64, rest))
}

fn zone_offset(text: &str) -> Option<f64> {
    let (hours, minutes) = text.split_at_checked(2)?;
    time_of_day(&format!("{hours}:{:0>2}", minutes.trim_start_matches(':')))
}

fn time_of_day(text: &str) -> Option<f64> {
    let halves = [("am", 0), ("pm", 12)];
    let half = halves.into_iter().find_map(|(name, start)| Some((text.strip_suffix(name)?.trim(), start)));
    let mut parts = half.map_or(text, |(clock, _)| clock).splitn(3, ':');
    let hour: u8 = match (text, half) {
        ("noon", _) => return Some(12.0 * HOUR),
        (_, Some((_, start))) => {
            parts.next()?.parse::<u8>().ok().filter(|hour| (1..=12).contains(hour))? % 12 + start
        }
        _ => parts.next()?.parse().ok().filter(|hour| *hour < 24 && text.contains(':'))?,
    };
    let mut sixtieths =
        || parts.next().map_or(Some(0.0), |part| part.parse().ok()).filter(|own| (0.0..60.0).contains(own));
    Some(f64::from(hour) * HOUR + sixtieths()? * MINUTE + (sixtieths()? * SECOND).round())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 2027-03-28 10:30 UTC, on the morning that Berlin's clocks go forward.
    const NOW: f64 = 1_806_229_800_000.0;

    fn berlin(at: f64) -> f64 {
        if at < NOW - 9.5 * HOUR { HOUR } else { 2.0 * HOUR }
    }

    #[test]
    fn reads_what_people_type() {
        for (typed, meant) in [
            ("now", "2027-03-28 12:30:00"),
            ("12:00", "2027-03-28 12:00:00"),
            ("12:00:05", "2027-03-28 12:00:05"),
            ("13:00", "2027-03-27 13:00:00"),
            ("9am", "2027-03-28 09:00:00"),
            ("12:15 AM", "2027-03-28 00:15:00"),
            ("noon", "2027-03-28 12:00:00"),
            ("2 hours ago", "2027-03-28 10:30:00"),
            ("an hour ago", "2027-03-28 11:30:00"),
            ("1h 30m", "2027-03-28 11:00:00"),
            ("today", "2027-03-28 00:00:00"),
            ("yesterday at 3pm", "2027-03-27 15:00:00"),
            ("2026-12-31", "2026-12-31 00:00:00"),
            ("2026-12-31T14:00", "2026-12-31 14:00:00"),
            ("2026-12-31T14:00:05.250Z", "2026-12-31 15:00:05"),
            ("2026-12-31 14:00:00 -0530", "2026-12-31 20:30:00"),
            ("2026-12-31T14:00+01:00", "2026-12-31 14:00:00"),
        ] {
            assert_eq!(second_text(parse(typed, NOW, berlin).unwrap(), berlin), meant, "{typed}");
        }
    }

    #[test]
    fn refuses_the_rest() {
        for typed in ["", "soon", "12", "24:00", "12:60", "13pm", "2024-02-30", "today x", "二〇二七年三月"]
        {
            assert!(parse(typed, NOW, berlin).is_err(), "{typed}");
        }
    }
}
