// The iframe form of the embed: the query gives its attributes, and the fragment its text or a share link.

function show(): void {
  const embed = document.createElement("corefile-migrate");
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (["from", "to", "theme", "readonly", "panels"].includes(name)) embed.setAttribute(name, value);
  }
  const fragment = location.hash.slice(1);
  if (fragment.startsWith("text=")) {
    // Only percent escapes are read: a plus sign or an ampersand in a Corefile is itself.
    const escaped = fragment.replaceAll("+", "%2B").replaceAll("&", "%26");
    embed.append(document.createElement("pre"));
    embed.firstElementChild?.append(new URLSearchParams(escaped).get("text") ?? "");
  } else if (fragment) {
    embed.setAttribute("link", fragment);
  }
  document.documentElement.dataset.theme = embed.getAttribute("theme") ?? "";
  document.querySelector("main")?.replaceChildren(embed);
}

show();
addEventListener("hashchange", show);
