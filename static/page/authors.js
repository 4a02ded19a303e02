// In a conversation, gives each author a badge of initials, and says whom a reply answers.
import { t } from "../translate.js";
import { all, make, one } from "./dom.js";

for (const author of all(".talk :is(article > details > summary, .ov li a) > b")) {
  const name = author.textContent ?? "";
  const words = name.replace(/(?<=\S)\s*[@(<].*/, "").replace(/^([^,]+),(.+)/, "$2 $1").match(/\p{L}[\p{L}\p{M}'’-]*/gu) ?? ["?"];
  const initials = (words.length > 1 ? [words[0], words[words.length - 1]] : words).map((word) => [...word][0]);
  author.dataset.initials = initials.join("").toUpperCase();
  author.style.setProperty("--hue", String([...name].reduce((hue, letter) => (hue * 31 + (letter.codePointAt(0) ?? 0)) % 359, 0)));
}

for (const message of all(".talk .ms > article")) {
  const parent = document.getElementById(one(".l a[href^='#m-']", message)?.getAttribute("href")?.slice(1) ?? "");
  const name = parent?.matches("article") && one("b", parent)?.textContent;
  if (name) one("summary > time", message)?.after(make("small", { className: "answers", textContent: t("in reply to {1}", name) }));
}
