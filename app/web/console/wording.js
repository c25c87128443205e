// The server's messages name the command line's options. Here they name the console's controls.

const CONTROLS = [
  [/--map "?COLUMN=(?:name|title)"?/g, "the field for that column"],
  [/say so: --map "[^"]*"/g, "choose that in its menu"],
  [/--map "?COLUMN=-"?/g, "the columns' menus"],
  [/--map (?:"[^"]*"|COLUMN=\w+)/g, "the column's menu"],
  [/say --sheet "[^"]*"/g, "choose it in the sheet's menu"],
  [/(?:, as in )?--timezone \S+\w/g, " in the field “Time zone”"],
  [/--type restaurant/g, "restaurant under “Kind of venue”"],
  [/--type/g, "“Kind of venue”"],
  [/--encoding ([\w-]*\w)/g, "$1 under “Encoding”"],
  [/--encoding/g, "the field “Encoding”"],
  [/--dates(?: dmy or --dates mdy)?/g, "the menu for dates"],
  [/--replace/g, "the box ticked that deletes the rest"],
  [/ \(--map takes one in\)/g, ""],
  [/`cicerone events import`/g, "Events, under Town"],
];

export const forConsole = (message) => CONTROLS.reduce((text, [option, control]) => text.replace(option, control), message);
