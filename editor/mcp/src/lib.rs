//! The editor for coding agents: an MCP server on standard input and output.
//!
//! Its tools are made of the same commands as the UI's, and reach the project as the command line does. What an agent
//! may do is decided in `weft_core::commands::agent`, and not here.

mod bounds;
mod holding;
mod manual;
mod session;
mod tools;

use std::{path::PathBuf, sync::Arc, time::Duration};

use parking_lot::Mutex;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, Implementation, ListResourcesResult, ListToolsResult,
        PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
        ResourceContents, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
};
use tokio::{runtime::Handle, task::spawn_blocking};
use weft_core::{Error, Folder, Result, Target, User};

use crate::session::Session;

const UPKEEP: Duration = Duration::from_millis(250);
const INSTRUCTIONS: &str = "Weft is a 3D game editor that you share with people. Look with weft_inspect, edit with \
    weft_change, play-test with weft_verify, see the game with weft_observe, and end with weft_submit. Your first write \
    makes a workspace of your own, which only a person can merge. Units are metres and degrees, with Y up. Scripts are \
    Lua. Read the resource weft://manual/agents.md first; weft://manual/llms.txt lists the rest of the manual.";

pub struct Options {
    /// The project to start in.
    pub project: Option<Folder>,
    pub target: Target,
    /// The folder in which it may list, open and create projects.
    pub projects: Option<PathBuf>,
    /// The folders that it may import from, besides the project.
    pub imports: Vec<PathBuf>,
    /// What people see it as. Else its client says.
    pub name: Option<String>,
    pub user: User,
}

struct Handler(Arc<Mutex<Session>>);

/// Returns when the client has gone, or `interrupted` has come.
pub fn serve(options: Options, runtime: &Handle, interrupted: impl Future<Output = ()>) -> Result<()> {
    let session = Arc::new(Mutex::new(Session::new(options, runtime.clone())));
    let upkeep = async {
        loop {
            tokio::time::sleep(UPKEEP).await;
            let session = session.clone();
            let _ = spawn_blocking(move || session.try_lock().map(|mut session| session.keep_up())).await;
        }
    };
    let serving = async {
        let service = Handler(session.clone()).serve(rmcp::transport::stdio()).await.map_err(Error::invalid)?;
        service.waiting().await.map(drop).map_err(Error::invalid)
    };
    let outcome = runtime.block_on(async {
        tokio::select! { outcome = serving => outcome, () = interrupted => Ok(()), () = upkeep => Ok(()) }
    });
    session.lock().leave();
    outcome
}

type Answer<T> = Result<T, ErrorData>;

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("weft", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Answer<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(tools::all()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Answer<CallToolResponse> {
        let (session, client) =
            (self.0.clone(), context.client_info().map(|client| client.title.unwrap_or(client.name)));
        let call = move || {
            let mut session = session.lock();
            session.meet(client);
            tools::call(&mut session, &request.name, request.arguments.unwrap_or_default().into())
        };
        spawn_blocking(call).await.map(Into::into).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Answer<ListResourcesResult> {
        let resource = |page: manual::Page| {
            Resource::new(page.uri(), page.file)
                .with_title(page.title())
                .with_description(page.summary())
                .with_mime_type("text/markdown")
        };
        Ok(ListResourcesResult::with_all_items(manual::pages().map(resource).collect()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Answer<ReadResourceResponse> {
        let page = manual::pages().find(|page| page.uri() == request.uri);
        let page = page.ok_or_else(|| ErrorData::resource_not_found("the manual has no such page", None))?;
        Ok(ReadResourceResult::new(vec![
            ResourceContents::text(page.text, request.uri).with_mime_type("text/markdown"),
        ])
        .into())
    }
}
