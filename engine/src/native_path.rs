//! The system's own paths. In wasm `std::path` knows only Unix, so the platform is a value.

use crate::world::Platform;
use typed_path::{PathType, Utf8TypedPath};

impl Platform {
    fn path(self, path: &str) -> Utf8TypedPath<'_> {
        Utf8TypedPath::new(path, if self == Platform::Windows { PathType::Windows } else { PathType::Unix })
    }

    /// `path` as seen from the absolute `folder`, without `.` and `..`. Links are not looked at.
    pub fn resolve(self, folder: &str, path: &str) -> String {
        self.path(folder).join(path).normalize().to_string()
    }

    /// Nothing at the top of a drive.
    pub fn parent(self, path: &str) -> Option<String> {
        self.path(path).parent().map(|parent| parent.to_string())
    }

    pub fn file_name(self, path: &str) -> String {
        self.path(path).file_name().unwrap_or_default().to_owned()
    }

    pub fn is_absolute(self, path: &str) -> bool {
        self.path(path).is_absolute()
    }

    /// Whether `path` is `folder` or lies under it.
    pub fn is_within(self, path: &str, folder: &str) -> bool {
        self.path(path).starts_with(folder)
    }

    /// What parts the entries of `PATH` and its like.
    pub fn list_separator(self) -> char {
        if self == Platform::Windows { ';' } else { ':' }
    }
}
