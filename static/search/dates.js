// Reads the value of d: or rt: as a range of whole days in UTC.

import { t } from "../translate.js";
import { QueryError } from "./errors.js";

const DAY = 86_400_000;

/**
 * @param {string} prefix
 * @param {string} text such as "2024-01..2024-06", "2024" or "2.weeks.ago.."
 * @param {Date} now
 * @returns {[string, string]} the first and last day, both included, as YYYYMMDD
 */
export function dayRange(prefix, text, now) {
  const ends = text.toLowerCase().split("..");
  if (ends.length > 2 || ends.every((end) => end === "")) {
    throw new QueryError(t("{1} is not a range of dates. Write it like {2}.", `${prefix}:${text}`, `${prefix}:2024-01..2024-06`));
  }
  const [from, to = from] = ends;
  const first = from ? spell(period(from, now)[0]) : "00000000";
  const last = to ? spell(period(to, now)[1]) : "99999999";
  if (first > last) throw new QueryError(t("{1} ends before it starts.", `${prefix}:${text}`));
  return [first, last];
}

/**
 * @param {string} text a year, month or day; or seconds since 1970, as lore takes them
 * @param {Date} now
 * @returns {[number, number]} a time in its first day and one in its last
 */
function period(text, now) {
  if (/^\d{9,10}$/.test(text)) return [1000 * Number(text), 1000 * Number(text)];
  const spelled = text.replace(/^(today|now)$/, "0.days.ago").replace(/^yesterday$/, "1.day.ago").replace(/^last\.(\w+)$/, "1.$1.ago");
  const ago = /^(\d{1,4})\.(day|week|month|year)s?\.ago$/.exec(spelled);
  if (ago) {
    const time = before(now, Number(ago[1]), ago[2]);
    return [time, time];
  }
  const date = /^([1-9]\d{3})(?:-(\d\d?)(?:-(\d\d?))?)?$/.exec(text) ?? /^([1-9]\d{3})(\d\d)(\d\d)$/.exec(text);
  if (date) {
    const [year, month, day] = [date[1], date[2] ?? 1, date[3] ?? 1].map(Number);
    const start = Date.UTC(year, month - 1, day);
    if (new Date(start).getUTCMonth() !== month - 1 || new Date(start).getUTCDate() !== day) {
      throw new QueryError(t("There is no such date as {1}.", text));
    }
    return [start, date[3] ? start : Date.UTC(year, date[2] ? month : 12, 0)];
  }
  throw new QueryError(t("“{1}” is not a date. Write 2024, 2024-03, 2024-03-05, or days, weeks, months or years ago, as in 2.weeks.ago.", text));
}

/**
 * @param {Date} now
 * @param {number} count
 * @param {string} unit
 */
function before(now, count, unit) {
  if (unit === "day" || unit === "week") return now.getTime() - count * (unit === "week" ? 7 : 1) * DAY;
  const year = now.getUTCFullYear();
  const month = now.getUTCMonth() - count * (unit === "year" ? 12 : 1);
  // A month before 31 March is the last of February.
  return Math.max(0, Math.min(Date.UTC(year, month, now.getUTCDate()), Date.UTC(year, month + 1, 0)));
}

/** @param {number} time */
function spell(time) {
  return new Date(time).toISOString().slice(0, 10).replaceAll("-", "");
}
