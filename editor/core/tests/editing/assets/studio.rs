//! A project in a folder, which importing needs.

use std::{fs, path::PathBuf, sync::Arc};

use serde_json::{Value as Json, json};
use tempfile::TempDir;
use tokio::runtime::{Handle, Runtime};
use weft_core::{Conflict, Project, Result, Role, Target, Template, User, commands::*, transaction::Transaction};
use weft_format::EntityReport;
use weft_link::{Home, Network};

use super::art::{cart_nodes, glb};

pub(super) struct Studio {
    pub(super) project: Arc<Project>,
    _runtime: Runtime,
    folder: TempDir,
}

impl Studio {
    pub(super) fn empty() -> Self {
        Self::open(|root, user, runtime| Project::create(&root, Template::Empty, user, runtime))
    }

    /// `/World/Cart` and `/World/Other` are instances of `Cart.glb`.
    pub(super) fn with_carts() -> Self {
        let studio = Self::empty();
        for path in ["/World/Cart", "/World/Other"] {
            studio.import("Cart.glb", &glb(&cart_nodes(), None), json!({ "at": path }));
        }
        studio
    }

    /// Has all that this one has, and is then apart from it until [`Self::sync`].
    pub(super) fn teammate(&self) -> Self {
        let ticket = self.run(Invite::from(Role::Editor)).ticket;
        Self::open(|root, user, runtime| Project::join(&root, &ticket, user, runtime))
    }

    fn open(make: impl FnOnce(PathBuf, User, Handle) -> Result<Arc<Project>>) -> Self {
        let (runtime, folder) = (Runtime::new().unwrap(), tempfile::tempdir().unwrap());
        let user = User { home: Home::open(&folder.path().join("home")).unwrap(), network: Network::Loopback };
        let project = make(folder.path().join("game"), user, runtime.handle().clone()).unwrap();
        Self { project, _runtime: runtime, folder }
    }

    /// For a teammate, because whoever invited them stays online.
    pub(super) fn sync(&self) {
        self.run(SyncNow { timeout: 60.0 });
        self.project.go_offline();
    }

    pub(super) fn try_run<C: Command>(&self, command: C) -> Result<C::Output> {
        command.run(&self.project, &Target::default())
    }

    #[track_caller]
    pub(super) fn run<C: Command>(&self, command: C) -> C::Output {
        self.try_run(command).unwrap()
    }

    #[track_caller]
    pub(super) fn apply<const N: usize>(&self, ops: [Json; N]) {
        self.run(transaction(ops));
    }

    #[track_caller]
    pub(super) fn apply_in<const N: usize>(&self, scene: &str, ops: [Json; N]) {
        transaction(ops).run(&self.project, &Target { workspace: None, scene: Some(scene.into()) }).unwrap();
    }

    /// Outside the project.
    pub(super) fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("art").join(file)
    }

    pub(super) fn put(&self, file: &str, bytes: &[u8]) -> PathBuf {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// `options` holds the other fields of [`Import`].
    pub(super) fn try_import(&self, file: &str, bytes: &[u8], mut options: Json) -> Result<Imported> {
        options["file"] = json!(self.put(file, bytes));
        self.try_run(Import::from_json(options)?)
    }

    #[track_caller]
    pub(super) fn import(&self, file: &str, bytes: &[u8], options: Json) -> Imported {
        self.try_import(file, bytes, options).unwrap()
    }

    #[track_caller]
    pub(super) fn reimport_cart(&self, nodes: &[Json]) -> Imported {
        self.import("Cart final.glb", &glb(nodes, None), json!({ "replace": "Cart" }))
    }

    #[track_caller]
    pub(super) fn show(&self, asset: &str) -> AssetDetails {
        self.run(ShowAsset { asset: asset.into() })
    }

    /// The files of the assets and prefabs, sorted.
    pub(super) fn files(&self) -> Vec<String> {
        let assets = self.run(ListAssets {}).assets;
        let mut editor = self.project.editor().unwrap();
        let workspace = editor.current();
        let prefabs = editor.prefabs(workspace).unwrap().into_iter().map(|prefab| prefab.file);
        let mut files: Vec<String> = assets.into_iter().map(|asset| asset.path).chain(prefabs).collect();
        files.sort();
        files
    }

    pub(super) fn conflicts(&self) -> Vec<Conflict> {
        self.run(ListConflicts {}).conflicts
    }

    pub(super) fn entities(&self) -> Vec<EntityReport> {
        self.run(Inspect::default()).entities
    }

    #[track_caller]
    pub(super) fn entity(&self, path: &str) -> EntityReport {
        let found = self.entities().into_iter().find(|entity| entity.path == path);
        found.unwrap_or_else(|| panic!("{path} is not among {:?}", self.below("/World")))
    }

    /// The paths of an entity's descendants, counted from it and sorted.
    pub(super) fn below(&self, path: &str) -> Vec<String> {
        let prefix = format!("{path}/");
        let inner = |entity: EntityReport| entity.path.strip_prefix(&prefix).map(str::to_owned);
        let mut paths: Vec<String> = self.entities().into_iter().filter_map(inner).collect();
        paths.sort();
        paths
    }

    #[track_caller]
    pub(super) fn position(&self, path: &str) -> [f64; 3] {
        self.entity(path).world.translation
    }

    /// The name of the material that an entity is given.
    #[track_caller]
    pub(super) fn material(&self, path: &str) -> String {
        self.show(self.entity(path).components["MaterialBinding"]["material"].as_str().unwrap()).asset.name
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.project.go_offline();
    }
}

pub(super) fn transaction<const N: usize>(ops: [Json; N]) -> Transaction {
    Transaction::from_json(json!({ "ops": Vec::from(ops) })).unwrap()
}
