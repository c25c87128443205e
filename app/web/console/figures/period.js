// How far the figures look back. It is kept from screen to screen.

import { menu } from "../parts.js";

const KEPT = "cicerone.days";
const PERIODS = { 1: "Last day", 7: "Last 7 days", 30: "Last 30 days", 365: "Last year", 36500: "All time" };

export const days = () => Number(sessionStorage.getItem(KEPT) ?? 30);

export const periodMenu = (changed) =>
  menu("Period", PERIODS, days(), ({ target }) => {
    sessionStorage.setItem(KEPT, target.value);
    return changed();
  });
