//! The ignore rules that come from outside the tree.

use super::Git;
use crate::local;

impl Git {
    /// The user's ignore rules, then the repository's own.
    pub fn excludes(&self) -> String {
        let Some(common) = self.common_folder() else { return String::new() };
        let user = self.user_excludes.get_or_init(|| self.find_user_excludes(&common));
        let user = user.as_ref().map(|path| local::text_or_empty(&*self.world, path)).unwrap_or_default();
        format!("{user}\n{}", self.text(&common, "info/exclude"))
    }

    fn find_user_excludes(&self, common: &str) -> Option<String> {
        let (world, home) = (&self.world, self.world.home_folder());
        let settings = world.env("XDG_CONFIG_HOME").unwrap_or_else(|| format!("{home}/.config"));
        let files = [
            "/etc/gitconfig".to_owned(),
            format!("{home}/.gitconfig"),
            format!("{settings}/git/config"),
            format!("{common}/config"),
        ];
        // Starting git costs more than all the rest of a hook, and most people have no such setting.
        let may_set_it = |path: &String| {
            let text = local::text_or_empty(&**world, path).to_lowercase();
            ["excludesfile", "[include", "worktreeconfig"].iter().any(|word| text.contains(word))
        };
        let is_redirected =
            ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"]
                .iter()
                .any(|name| world.env(name).is_some());
        let configured = (is_redirected || files.iter().any(may_set_it))
            .then(|| self.output(&["config", "--path", "core.excludesFile"]))
            .flatten();
        match configured.as_deref().map(String::from_utf8_lossy) {
            Some(path) if path.trim().is_empty() => None,
            Some(path) => Some(world.platform().resolve(&self.root, path.trim())),
            None => Some(format!("{settings}/git/ignore")),
        }
    }
}
