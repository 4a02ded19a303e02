// Shows times in the reader's zone. Pages have them in UTC, which stays a hover or a tap away.
import { language } from "../translate.js";
import { all, make } from "./dom.js";

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const units = [["year", 525960], ["month", 43830], ["day", 1440], ["hour", 60], ["minute", 1]];

/** @param {Date} date */
function age(date) {
  const minutes = (date.getTime() - Date.now()) / 60000;
  const [unit, size] = units.find(([, size]) => Math.abs(minutes) >= size) ?? units[units.length - 1];
  return new Intl.RelativeTimeFormat(language).format(Math.trunc(minutes / size), unit);
}

/** @param {Date} date */
const figures = (date) => new Date(date.getTime() - date.getTimezoneOffset() * 60000).toISOString().slice(0, 16).replace("T", " ");

/** @type {Intl.DateTimeFormat | undefined} */
let inWords;

/** @param {Date} date */
const words = (date) => (inWords ??= new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" })).format(date);

/** Converts the times that are not converted yet. */
export function localise() {
  for (const time of all("time:not([title$=' UTC'])")) {
    const utc = time.textContent ?? "";
    const date = new Date(`${utc.replace(" ", "T")}Z`);
    if (!/^\d{4}-\d\d-\d\d \d\d:\d\d$/.test(utc) || Number.isNaN(date.getTime())) continue;
    time.setAttribute("datetime", date.toISOString());
    time.title = `${utc} UTC`;
    time.textContent = time.matches(".age") ? age(date) : time.matches(".talk summary > time") ? words(date) : figures(date);
  }
}

for (const zone of all(".utc")) zone.remove();
localise();

// A header keeps the sender's own time, and gains the reader's.
for (const field of all(".hd .date")) {
  const date = new Date(field.textContent ?? "");
  if (!Number.isNaN(date.getTime())) field.append(" ", make("small", { textContent: `${figures(date)} ${Intl.DateTimeFormat().resolvedOptions().timeZone}` }));
}

// A finger cannot hover.
document.addEventListener("click", ({ target: time }) => {
  if (!(time instanceof HTMLTimeElement) || !time.title || time.closest("a")) return;
  time.dataset.local ??= time.textContent ?? "";
  time.textContent = time.textContent === time.title ? time.dataset.local : time.title;
});
for (const time of all("summary > time")) time.addEventListener("click", (event) => event.preventDefault());
