use crate::Workspace;
use turnback_parsers::Question;

impl Workspace {
    /// What to tell the model if a shell command would rewrite source files in place; nothing if it may run.
    /// Ask only while the `shellGuard` setting is on.
    pub fn shell_denial(&self, command: &str, cwd: Option<&str>) -> Option<String> {
        let (world, disk) = (&self.context.world, &self.context.disk);
        // The root has its links resolved, so the folder must too.
        let folder = cwd.and_then(|cwd| disk.reached_by(cwd, None).pop()).unwrap_or_default();
        let cwd = world.platform().resolve(&disk.native(&folder), ".");
        let question = Question::Denial { cwd, root: disk.root.clone(), home: world.home_folder() };
        serde_json::from_str(&world.parse(&question, command)?).ok()?
    }
}
