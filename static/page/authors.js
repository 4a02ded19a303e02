// In a conversation, gives each author a badge, and says whom a reply answers.
import { t } from "../translate.js";
import { all, make, one } from "./dom.js";

// The letter and the colour are those that plan/authors.go gives the same name on an index.
for (const author of all(".talk :is(article > details > summary, .ov li a) > b")) {
  const name = author.textContent ?? "";
  const hash = [...name].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 65521, 0);
  author.dataset.initial = [...(/[\p{L}\p{Nd}]/u.exec(name)?.[0].toUpperCase() ?? "?")][0];
  author.style.setProperty("--hue", String((hash % 12) * 30));
}

for (const message of all(".talk .ms > article")) {
  const parent = document.getElementById(one(".l a[href^='#m-']", message)?.getAttribute("href")?.slice(1) ?? "");
  const name = parent?.matches("article") && one("b", parent)?.textContent;
  if (name) one("summary > time", message)?.after(make("small", { className: "answers", textContent: t("in reply to {1}", name) }));
}
