//! `Files`, over a JavaScript adapter whose calls throw as `node:fs` does.

use turnback_engine::world::{Files, FolderEntry, Io, IoError, IoFault, Names, Stat};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface FilesAdapter {
    /** Writes `mode, size, ino, mtimeMs, ctimeMs, birthtimeMs, nlink, uid, gid`. False if nothing is there. */
    stat(path: string, fields: Float64Array): boolean;
    /** The same for each path in turn, leaving zeros where that fails. The paths are UTF-8, joined by NUL. */
    statAll(paths: Uint8Array, fields: Float64Array): void;
    /** Each name ends with NUL, a folder's with a slash before that. */
    list(folder: string): string;
    /** Returns how much of `into` it filled. */
    read(path: string, offset: number, into: Uint8Array): number;
    readLink(path: string): string;
    realPath(path: string): string;
    isWritable(path: string): boolean;
    fileSystemType(path: string): number | undefined;
    write(path: string, bytes: Uint8Array, flag: "wx" | "a"): void;
    sync(path: string): void;
    makeFolder(path: string, mode: number): void;
    makeLink(target: string, path: string): void;
    rename(from: string, to: string): void;
    removeFile(path: string): void;
    removeFolder(path: string): void;
    setMode(path: string, mode: number): void;
    setOwner(path: string, user: number, group: number): void;
}
"#;

#[wasm_bindgen]
extern "C" {
    pub type Thrown;
    #[wasm_bindgen(method, getter)]
    fn code(this: &Thrown) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn message(this: &Thrown) -> Option<String>;

    #[wasm_bindgen(typescript_type = "FilesAdapter")]
    pub type FilesAdapter;
    #[wasm_bindgen(method, catch)]
    fn stat(this: &FilesAdapter, path: &str, fields: &mut [f64]) -> Result<bool, Thrown>;
    #[wasm_bindgen(method, js_name = statAll)]
    fn stat_all(this: &FilesAdapter, paths: &[u8], fields: &mut [f64]);
    #[wasm_bindgen(method, catch)]
    fn list(this: &FilesAdapter, folder: &str) -> Result<String, Thrown>;
    #[wasm_bindgen(method, catch)]
    fn read(this: &FilesAdapter, path: &str, offset: f64, into: &mut [u8]) -> Result<usize, Thrown>;
    #[wasm_bindgen(method, catch, js_name = readLink)]
    fn read_link(this: &FilesAdapter, path: &str) -> Result<String, Thrown>;
    #[wasm_bindgen(method, catch, js_name = realPath)]
    fn real_path(this: &FilesAdapter, path: &str) -> Result<String, Thrown>;
    #[wasm_bindgen(method, catch, js_name = isWritable)]
    fn is_writable(this: &FilesAdapter, path: &str) -> Result<bool, Thrown>;
    #[wasm_bindgen(method, catch, js_name = fileSystemType)]
    fn file_system_type(this: &FilesAdapter, path: &str) -> Result<Option<u32>, Thrown>;
    #[wasm_bindgen(method, catch)]
    fn write(this: &FilesAdapter, path: &str, bytes: &[u8], flag: &str) -> Result<(), Thrown>;
    #[wasm_bindgen(method, catch)]
    fn sync(this: &FilesAdapter, path: &str) -> Result<(), Thrown>;
    #[wasm_bindgen(method, catch, js_name = makeFolder)]
    fn make_folder(this: &FilesAdapter, path: &str, mode: u32) -> Result<(), Thrown>;
    #[wasm_bindgen(method, catch, js_name = makeLink)]
    fn make_link(this: &FilesAdapter, target: &str, path: &str) -> Result<(), Thrown>;
    #[wasm_bindgen(method, catch)]
    fn rename(this: &FilesAdapter, from: &str, to: &str) -> Result<(), Thrown>;
    #[wasm_bindgen(method, catch, js_name = removeFile)]
    fn remove_file(this: &FilesAdapter, path: &str) -> Result<(), Thrown>;
    #[wasm_bindgen(method, catch, js_name = removeFolder)]
    fn remove_folder(this: &FilesAdapter, path: &str) -> Result<(), Thrown>;
    #[wasm_bindgen(method, catch, js_name = setMode)]
    fn set_mode(this: &FilesAdapter, path: &str, mode: u32) -> Result<(), Thrown>;
    #[wasm_bindgen(method, catch, js_name = setOwner)]
    fn set_owner(this: &FilesAdapter, path: &str, user: u32, group: u32) -> Result<(), Thrown>;
}

impl From<Thrown> for IoError {
    fn from(thrown: Thrown) -> IoError {
        let fault = match thrown.code().as_string().as_deref() {
            Some("ENOENT" | "ENOTDIR" | "ELOOP") => IoFault::Missing,
            Some("EACCES" | "EPERM" | "EBUSY" | "EROFS" | "ENAMETOOLONG" | "EIO" | "EISDIR" | "EINVAL") => {
                IoFault::Denied
            }
            Some("EEXIST") => IoFault::Exists,
            Some("ENOSPC" | "EDQUOT") => IoFault::Full,
            _ => IoFault::Other,
        };
        // Node ends its messages with the call and the path.
        let message = thrown.message().unwrap_or_default();
        IoError { fault, message: message.split(", ").next().unwrap_or_default().to_owned() }
    }
}

const STAT_FIELDS: usize = 9;

fn stat_of(
    &[mode, size, inode, modified_at, changed_at, born_at, links, user, group]: &[f64; STAT_FIELDS],
) -> Stat {
    let [mode, links, user, group] = [mode, links, user, group].map(|number| number as u32);
    Stat { mode, size, inode, modified_at, changed_at, born_at, links, user, group }
}

pub struct JsFiles(pub FilesAdapter);

impl Files for JsFiles {
    fn stat(&self, path: &str) -> Io<Stat> {
        let mut fields = [0.0; STAT_FIELDS];
        match self.0.stat(path, &mut fields)? {
            true => Ok(stat_of(&fields)),
            false => {
                Err(IoError { fault: IoFault::Missing, message: "ENOENT: no such file or directory".into() })
            }
        }
    }

    fn stat_all(&self, folders: &[Names]) -> Vec<Option<Stat>> {
        let (mut paths, mut count) = (String::new(), 0);
        for Names { folder, names } in folders {
            for name in names {
                paths.extend([
                    if count == 0 { "" } else { "\0" },
                    folder,
                    if name.is_empty() { "" } else { "/" },
                    name,
                ]);
                count += 1;
            }
        }
        let mut fields = vec![[0.0; STAT_FIELDS]; count];
        if count > 0 {
            self.0.stat_all(paths.as_bytes(), fields.as_flattened_mut());
        }
        fields.iter().map(|own| Some(stat_of(own)).filter(|stat| stat.mode != 0)).collect()
    }

    fn list(&self, folder: &str) -> Io<Vec<FolderEntry>> {
        let entry = |name: &str| FolderEntry {
            name: name.trim_end_matches('/').to_owned(),
            is_folder: name.ends_with('/'),
        };
        Ok(self.0.list(folder)?.split_terminator('\0').map(entry).collect())
    }

    fn read(&self, path: &str, offset: u64, length: usize, into: &mut Vec<u8>) -> Io<()> {
        let start = into.len();
        into.resize(start + length, 0);
        let filled = self.0.read(path, offset as f64, &mut into[start..]);
        into.truncate(start + filled.as_ref().unwrap_or(&0));
        Ok(filled.map(drop)?)
    }

    fn read_link(&self, path: &str) -> Io<String> {
        Ok(self.0.read_link(path)?)
    }

    fn real_path(&self, path: &str) -> Io<String> {
        Ok(self.0.real_path(path)?)
    }

    fn is_writable(&self, path: &str) -> bool {
        self.0.is_writable(path).unwrap_or(false)
    }

    fn file_system_type(&self, path: &str) -> Option<u32> {
        self.0.file_system_type(path).ok()?
    }

    fn create(&self, path: &str, bytes: &[u8]) -> Io<()> {
        Ok(self.0.write(path, bytes, "wx")?)
    }

    fn append(&self, path: &str, bytes: &[u8]) -> Io<()> {
        Ok(self.0.write(path, bytes, "a")?)
    }

    fn sync_all(&self, paths: &[String]) -> Io<()> {
        Ok(paths.iter().try_for_each(|path| self.0.sync(path))?)
    }

    fn make_folder(&self, path: &str, mode: u32) -> Io<()> {
        Ok(self.0.make_folder(path, mode)?)
    }

    fn make_link(&self, target: &str, path: &str) -> Io<()> {
        Ok(self.0.make_link(target, path)?)
    }

    fn rename(&self, from: &str, to: &str) -> Io<()> {
        Ok(self.0.rename(from, to)?)
    }

    fn remove_file(&self, path: &str) -> Io<()> {
        Ok(self.0.remove_file(path)?)
    }

    fn remove_folder(&self, path: &str) -> Io<()> {
        Ok(self.0.remove_folder(path)?)
    }

    fn set_mode(&self, path: &str, mode: u32) -> Io<()> {
        Ok(self.0.set_mode(path, mode)?)
    }

    fn set_owner(&self, path: &str, user: u32, group: u32) -> Io<()> {
        Ok(self.0.set_owner(path, user, group)?)
    }
}
