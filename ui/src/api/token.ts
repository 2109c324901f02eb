const KEY = "weft.token";

function tokenInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("token");
}

/** Takes the token out of the address bar, where screenshots and bookmarks would keep it. */
function claimToken(): string | null {
  const given = tokenInAddress();
  if (!given) return sessionStorage.getItem(KEY);
  sessionStorage.setItem(KEY, given);
  history.replaceState(null, "", location.pathname + location.search);
  return given;
}

/** A `weft://` link that the page was opened to follow. */
export const givenLink = new URLSearchParams(location.hash.slice(1)).get("link");
export const token = claimToken();

// A new address for the same port differs only in its fragment, which loads nothing.
window.addEventListener("hashchange", () => {
  if (tokenInAddress()) location.reload();
});
