// The embed's attributes, and what is wrong with those that the app never sees.

export const ATTRIBUTES = ["from", "to", "theme", "readonly", "panels", "link"];

/** Releases, panels and links are left to the app, which explains its own. */
export function attributeMistakes(embed: Element): string[] {
  const mistakes: string[] = [];
  const theme = embed.getAttribute("theme");
  if (theme && theme !== "light" && theme !== "dark") {
    mistakes.push(`"${theme}" is not a theme. Use light or dark, or leave theme out to follow the system.`);
  }
  const readonly = embed.getAttribute("readonly") ?? "";
  if (/^(false|no|off|0)$/i.test(readonly)) {
    mistakes.push(`readonly is on whatever its value, even "${readonly}". Leave it out to allow edits.`);
  }
  return mistakes;
}
