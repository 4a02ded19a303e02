// Fills in what a build cannot know, the site's address, and adds copy buttons.
import { t } from "../translate.js";
import { all, make, root } from "./dom.js";

for (const site of all(".cmd var")) site.replaceWith(root.replaceAll("'", "%27"));

for (const link of all("[data-permalink]")) link.setAttribute("href", root + link.dataset.permalink);

for (const command of all(".cmd")) {
  const button = make("button", { type: "button", className: "copy", textContent: t("Copy") });
  button.addEventListener("click", async () => {
    let copied = true;
    try {
      await navigator.clipboard.writeText(command.textContent ?? "");
    } catch {
      // There is no clipboard object over plain HTTP.
      getSelection()?.selectAllChildren(command);
      copied = document.execCommand("copy");
    }
    button.textContent = copied ? t("Copied") : t("Selected");
    setTimeout(() => (button.textContent = t("Copy")), 1500);
  });
  command.before(button);
}
