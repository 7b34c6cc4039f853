//! Options and operands, as most programs read them.

/// The letters of `-abc`.
fn letters(arg: &str) -> Option<&str> {
    arg.strip_prefix('-').filter(|rest| !rest.starts_with('-'))
}

/// Whether a short option is given, alone or in a group. What follows a letter in `valued` is its value.
pub fn has_short(args: &[&str], flag: char, valued: &str) -> bool {
    let mut groups = args.iter().filter_map(|arg| letters(arg));
    groups.any(|group| {
        group.chars().take_while(|letter| !valued.contains(*letter)).any(|letter| letter == flag)
    })
}

pub fn value_of<'a>(args: &[&'a str], flags: &[&str]) -> Option<&'a str> {
    args.windows(2).find(|pair| flags.contains(&pair[0])).map(|pair| pair[1])
}

/// The arguments that are neither options nor the values of those in `valued`.
pub fn operands<'a>(args: &[&'a str], valued: &[&str]) -> Vec<&'a str> {
    let is_value = |at: usize| at > 0 && valued.contains(&args[at - 1]);
    let kept = args
        .iter()
        .enumerate()
        .filter(|(at, arg)| !arg.is_empty() && !arg.starts_with('-') && !is_value(*at));
    kept.map(|(_, arg)| *arg).collect()
}

/// The value of one of these options, as the next argument or after `=`.
pub fn any_value_of<'a>(args: &[&'a str], flags: &[&str]) -> Option<&'a str> {
    let mut joined = args.iter().filter_map(|arg| arg.split_once('='));
    value_of(args, flags).or_else(|| Some(joined.find(|(flag, _)| flags.contains(flag))?.1))
}

/// All that could be a path to a program whose options are not known: `a`, `--in=a`, `in=a` and `-ia`.
pub fn possible_paths<'a>(args: &[&'a str]) -> Vec<&'a str> {
    let spellings = |arg: &&'a str| {
        let own = if arg.starts_with('-') { letters(arg).and_then(|rest| rest.get(1..)) } else { Some(*arg) };
        own.into_iter().chain(arg.split_once('=').map(|(_, value)| value))
    };
    args.iter().flat_map(spellings).filter(|word| !word.is_empty() && !word.contains('\n')).collect()
}

/// The command that a wrapper runs: what follows its options, numbers and assignments.
pub fn after_options<'a, 'b>(args: &'a [&'b str], valued: &[&str]) -> &'a [&'b str] {
    let is_setting = |at: usize| {
        args[at].starts_with(|c: char| c == '-' || c.is_ascii_digit())
            || args[at].contains('=')
            || at > 0 && valued.contains(&args[at - 1])
    };
    &args[(0..args.len()).find(|at| !is_setting(*at)).unwrap_or(args.len())..]
}

/// The files given to sed or perl. The script follows one of `script_flags`, or else is the first operand.
pub fn files_after_script<'a>(args: &[&'a str], script_flags: &str) -> Vec<&'a str> {
    let takes_script =
        |arg: &&str| letters(arg).is_some_and(|group| group.ends_with(|c| script_flags.contains(c)));
    let mut flags: Vec<&str> = args.iter().copied().filter(takes_script).collect();
    flags.sort_unstable();
    flags.dedup();
    let has_script = !flags.is_empty() || args.iter().any(|arg| arg.starts_with("--expression="));
    operands(args, &flags).into_iter().skip(usize::from(!has_script)).collect()
}
