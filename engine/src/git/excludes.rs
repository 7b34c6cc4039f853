//! The ignore rules that come from outside the tree.

use super::{Git, fields_of};
use crate::disk::stamp::Stamp;
use crate::local;
use turnback_core::record::visibility::dependency_folders;

impl Git {
    /// The user's own, which hold in every repository.
    pub fn user_excludes(&self) -> String {
        let Some(common) = self.common_folder() else { return String::new() };
        let path = self.user_excludes.get_or_init(|| self.find_user_excludes(&common));
        path.as_ref().map(|path| local::text_or_empty(&*self.world, path)).unwrap_or_default()
    }

    pub fn own_excludes(&self) -> String {
        self.common_folder().map(|common| self.text(&common, "info/exclude")).unwrap_or_default()
    }

    /// Nothing if there is no index.
    pub fn index_stamp(&self) -> Option<Stamp> {
        local::stat(&*self.world, &format!("{}/index", self.folder()?)).map(|index| Stamp::of(&index))
    }

    /// The files that git tracks although they are ignored, or lie in a dependency folder.
    pub fn tracked_but_ignored(&self) -> Vec<String> {
        let folders: Vec<String> = dependency_folders().map(|name| format!("--exclude={name}/")).collect();
        let args = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"].into_iter();
        let listed = self.output(&args.chain(folders.iter().map(String::as_str)).collect::<Vec<_>>());
        fields_of(&listed.unwrap_or_default()).filter(|path| !path.is_empty()).collect()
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
