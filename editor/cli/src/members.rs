//! `weft invite` and `weft members`.

use std::time::UNIX_EPOCH;

use clap::{Args, Subcommand, ValueEnum};
use serde_json::json;
use weft_core::{Person, Result, Role, commands::*};

use crate::{context::Context, output::table};

const UNITS: [(&str, u32); 5] = [("w", 604_800), ("d", 86_400), ("h", 3600), ("m", 60), ("s", 1)];

#[derive(Args)]
pub(crate) struct InviteArguments {
    #[arg(long, value_enum, default_value = "editor")]
    role: RoleName,
    /// How long it lets people in, such as 30m, 12h, 7d or never
    #[arg(long, value_name = "TIME", default_value = "7d", value_parser = lifetime)]
    expires: u32,
    /// Lets one person in
    #[arg(long)]
    single_use: bool,
    /// Prints it as a weft:// link
    #[arg(long)]
    link: bool,
    #[command(subcommand)]
    action: Option<InviteAction>,
}

#[derive(Subcommand)]
enum InviteAction {
    /// Lists the invites that still let someone in
    List,
    /// Ends an invite; those who have joined by it stay
    Withdraw {
        /// Its id, or the ticket
        invite: String,
    },
}

#[derive(Subcommand)]
pub(crate) enum MemberAction {
    /// Shuts someone out, and withdraws the invites that they know
    Remove {
        /// An id, the start of one, or a name
        member: String,
    },
    /// Changes someone's role, or lets them back in
    Role {
        /// An id, the start of one, or a name
        member: String,
        #[arg(value_enum)]
        role: RoleName,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum RoleName {
    /// Edits, invites anyone, changes roles and removes people
    Owner,
    /// Edits, and invites players
    Editor,
    /// Holds the project, and comments
    Viewer,
    /// Runs the game, and gets cooked data only
    Player,
    /// Keeps history and passes it on
    Relay,
}

impl Context {
    pub(crate) fn invite(
        &self,
        InviteArguments { role, expires, single_use, link, action }: InviteArguments,
    ) -> Result<()> {
        match action {
            None => {
                let invited = self.call(Invite { role: role.into(), lifetime: Some(expires), single_use })?;
                self.output.print(&invited, |it| if link { &it.link } else { &it.ticket }.clone())
            }
            Some(InviteAction::List) => {
                let invites = self.call(Members {})?.invites;
                self.output
                    .print(&json!({ "invites": invites }), |_| table(invites.iter().map(invite), "No invite is open."))
            }
            Some(InviteAction::Withdraw { invite }) => {
                self.governed(self.call(WithdrawInvite { invite })?, "Withdrawn.")
            }
        }
    }

    pub(crate) fn members(&self, action: Option<MemberAction>) -> Result<()> {
        match action {
            None => self.output.print(&self.call(Members {})?, |list| {
                let row = |it: &Person| [it.name.clone(), role_name(it.role), it.id.clone()];
                table(list.members.iter().chain(&list.removed).map(row), "")
            }),
            Some(MemberAction::Remove { member }) => {
                self.governed(self.call(SetRole { member, role: None })?, "Removed.")
            }
            Some(MemberAction::Role { member, role }) => {
                self.governed(self.call(SetRole { member, role: Some(role.into()) })?, "Changed.")
            }
        }
    }

    fn governed(&self, list: MemberList, done: &str) -> Result<()> {
        self.output.print(&list, |_| format!("{done} Each other copy follows this from when it next syncs."))
    }
}

fn invite(invite: &InviteReport) -> [String; 5] {
    let left = invite.expires.map(|time| time.saturating_sub(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()));
    let expiry = left.map_or("never expires".to_owned(), |left| {
        let (unit, length) = UNITS[1..].iter().find(|(_, length)| left >= u64::from(*length)).unwrap_or(&("s", 1));
        format!("expires in {:.0}{unit}", left as f64 / f64::from(*length))
    });
    let uses = if invite.single_use { "single use".to_owned() } else { format!("used by {}", invite.used_by.len()) };
    [invite.id.clone(), role_name(Some(invite.role)), format!("from {}", invite.inviter.name), expiry, uses]
}

fn role_name(role: Option<Role>) -> String {
    json!(role).as_str().unwrap_or("removed").to_owned()
}

/// In seconds. Zero is never.
fn lifetime(text: &str) -> Result<u32, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let seconds =
        |(unit, length): (&str, u32)| text.strip_suffix(unit)?.trim().parse::<u32>().ok()?.checked_mul(length);
    let seconds = UNITS.into_iter().find_map(seconds).filter(|&seconds| seconds > 0);
    seconds.or((text == "never").then_some(0)).ok_or("expected a time such as 30m, 12h or 7d, or never")
}

impl From<RoleName> for Role {
    fn from(name: RoleName) -> Self {
        match name {
            RoleName::Owner => Self::Owner,
            RoleName::Editor => Self::Editor,
            RoleName::Viewer => Self::Viewer,
            RoleName::Player => Self::Player,
            RoleName::Relay => Self::Relay,
        }
    }
}
