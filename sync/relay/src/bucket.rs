//! A project's objects in an S3 bucket. Each is written once, so relays share them without locks.
//!
//! `PROJECT/log/RELAY/NUMBER` is a bundle of history, and each relay adds only to its own log. `PROJECT/files/HASH`
//! is an original.

use std::{env, fmt, io::Write, net::IpAddr, sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use blake3::Hash;
use futures_util::TryStreamExt;
use object_store::{
    ObjectStore, ObjectStoreExt, RetryConfig,
    aws::{AmazonS3Builder, AmazonS3ConfigKey},
    buffered::BufWriter,
    path::Path,
};
use tokio::{io::AsyncWriteExt, task::block_in_place};
use weft_link::{Network, ProjectId};
use weft_net::Bundle;
use weft_store::Blobs;

/// Files are fetched this much at a time, since one request has only so long.
const RANGE_BYTES: u64 = 8 << 20;

#[derive(Clone)]
pub(crate) struct Bucket {
    store: Arc<dyn ObjectStore>,
    root: Path,
}

impl Bucket {
    pub(crate) fn open(url: &str, network: Network) -> Result<Self> {
        let place = url.trim().strip_prefix("s3://").context("--s3: expected an address such as s3://bucket/prefix")?;
        let (name, prefix) = place.split_once('/').unwrap_or((place, ""));
        let retry = RetryConfig { max_retries: 3, retry_timeout: Duration::from_secs(10), ..RetryConfig::default() };
        let builder = AmazonS3Builder::from_env().with_bucket_name(name).with_retry(retry);
        let endpoint = [AmazonS3ConfigKey::S3Endpoint, AmazonS3ConfigKey::Endpoint];
        let endpoint = endpoint.iter().find_map(|key| weft_link::parse_relay(&builder.get_config_value(key)?));
        let host = endpoint.as_ref().and_then(|url| url.host_str()).unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        ensure!(
            is_local || network != Network::Loopback,
            "WEFT_NETWORK is loopback, so AWS_ENDPOINT must be this machine"
        );
        // Without a key, the library would ask the cloud's metadata service for one.
        let has_key = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].iter().all(|name| env::var_os(name).is_some());
        ensure!(has_key, "--s3 needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");

        let _ = Arc::unwrap_or_clone(iroh_relay::tls::default_provider()).install_default();
        let store = builder.with_allow_http(endpoint.is_some_and(|url| url.scheme() == "http")).build()?;
        Ok(Self { store: Arc::new(store), root: Path::parse(prefix)? })
    }

    pub(crate) fn of(&self, project: ProjectId) -> Self {
        Self { store: self.store.clone(), root: self.path(&[&project.to_string()]) }
    }

    /// The relays that have a log.
    pub(crate) async fn writers(&self) -> Result<Vec<String>> {
        let listing = self.store.list_with_delimiter(Some(&self.path(&["log"]))).await?;
        Ok(listing.common_prefixes.iter().filter_map(|path| Some(path.filename()?.to_owned())).collect())
    }

    pub(crate) async fn bundle(&self, writer: &str, number: u64) -> Result<Option<Bundle>> {
        let path = self.bundle_path(writer, number);
        let Some(object) = found(self.store.get(&path).await)? else { return Ok(None) };
        ensure!(object.meta.size <= Bundle::MAX_BYTES as u64, "{path} is too large for a bundle");
        Ok(Some(Bundle::decode(&object.bytes().await?).with_context(|| path.to_string())?))
    }

    pub(crate) async fn add_bundle(&self, writer: &str, number: u64, bundle: &Bundle) -> Result<()> {
        self.store.put(&self.bundle_path(writer, number), bundle.encode().into()).await?;
        Ok(())
    }

    pub(crate) async fn upload(&self, hash: &Hash, blobs: &Blobs) -> Result<()> {
        if found(self.store.head(&self.file_path(hash)).await)?.is_none() {
            let mut object = BufWriter::new(self.store.clone(), self.file_path(hash)).with_max_concurrency(2);
            tokio::io::copy(&mut tokio::fs::File::open(blobs.path(hash)).await?, &mut object).await?;
            object.shutdown().await?;
        }
        Ok(())
    }

    /// Returns whether the bucket had it.
    pub(crate) async fn download(&self, (hash, size): (Hash, u64), blobs: &Blobs) -> Result<bool> {
        let path = self.file_path(&hash);
        if found(self.store.head(&path).await)?.is_none() {
            return Ok(false);
        }
        let mut file = blobs.writer(hash)?;
        for start in (0..size).step_by(RANGE_BYTES as usize) {
            let range = object_store::GetOptions::new().with_range(Some(start..size.min(start + RANGE_BYTES)));
            let mut stream = self.store.get_opts(&path, range).await?.into_stream();
            while let Some(bytes) = stream.try_next().await? {
                file.write_all(&bytes)?;
            }
        }
        block_in_place(|| file.finish())?;
        Ok(true)
    }

    fn bundle_path(&self, writer: &str, number: u64) -> Path {
        self.path(&["log", writer, &format!("{number:012}")])
    }

    fn file_path(&self, hash: &Hash) -> Path {
        self.path(&["files", &hash.to_hex()])
    }

    fn path(&self, parts: &[&str]) -> Path {
        self.root.parts().chain(parts.iter().map(|&part| part.into())).collect()
    }
}

impl fmt::Display for Bucket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.store, self.root)
    }
}

fn found<T>(outcome: object_store::Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        outcome => Ok(Some(outcome?)),
    }
}
