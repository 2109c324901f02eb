mod cache;
mod cooking;
mod corpus;
mod fixture;
mod gathering;
mod refusals;
mod usd;
