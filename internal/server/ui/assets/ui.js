// Pages work without this script. It adds dropping a file, copying, the live feed, and a picture's first scroll.
"use strict";

document.documentElement.classList.add("js");

const byId = (id) => document.getElementById(id);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

let toastTimer;

// say shows a message, and has screen readers speak it. Without a time, it stays.
function say(text, ms) {
  clearTimeout(toastTimer);
  byId("status").textContent = text;
  if (ms) toastTimer = setTimeout(say, ms, "");
}

// Files. The server keeps none, so the page that shows a preview must hold on to its file.

let sending;

async function send(action, fields) {
  sending?.abort();
  const { signal } = (sending = new AbortController());
  const file = fields.get("file");
  byId("main").ariaBusy = "true";
  say(`Reading ${file.name}…`);
  try {
    const reply = await fetch(action, { method: "POST", body: fields, signal });
    if (reply.redirected) return location.assign(reply.url);
    showPreview(parse(await reply.text()), file);
    say("");
  } catch {
    if (signal.aborted) return;
    byId("main").ariaBusy = "false";
    say(`${file.name} could not be sent. It may be too large or have changed on disk, or the server is away.`, 10000);
  }
}

function showPreview(page, file) {
  const main = page.getElementById("main");
  if (!main) throw new Error("the reply is not one of the registry's pages");
  byId("main").replaceWith(main);
  document.title = page.title;
  const address = "/ui/upload?" + new URLSearchParams({ source: byId("upload")?.elements.source.value ?? "" });
  if (location.pathname === "/ui/upload") {
    history.replaceState(null, "", address);
  } else {
    history.pushState(null, "", address);
    addEventListener("popstate", () => location.pathname === "/ui/upload" || location.reload());
  }
  for (const input of main.querySelectorAll("input[type=file]")) {
    const holder = new DataTransfer();
    holder.items.add(file);
    input.files = holder.files;
  }
  scrollTo(0, 0);
  (byId("result") ?? main).focus({ preventScroll: true });
  if (byId("result")?.getBoundingClientRect().top > innerHeight / 2) byId("result").scrollIntoView();
}

addEventListener("submit", (event) => {
  if (event.target.enctype !== "multipart/form-data") return;
  event.preventDefault();
  send(event.target.action, new FormData(event.target));
});

// Once the form is edited, the preview no longer shows what it says.
addEventListener("input", (event) => {
  if (event.target.form !== byId("upload") || !byId("register")) return;
  byId("result").classList.add("stale");
  byId("register").querySelector("button").disabled = true;
});

const carriesFile = (event) => byId("drop") && event.dataTransfer.types.includes("Files");

addEventListener("dragover", (event) => {
  if (!carriesFile(event)) return;
  event.preventDefault();
  byId("drop").hidden = false;
});

addEventListener("dragleave", (event) => {
  if (event.target === byId("drop")) byId("drop").hidden = true;
});

addEventListener("drop", (event) => {
  if (!carriesFile(event)) return;
  event.preventDefault();
  byId("drop").hidden = true;
  if (event.dataTransfer.files.length !== 1) return say("Drop one file at a time.", 4000);
  const fields = new FormData(byId("upload") ?? undefined);
  if (!fields.has("source")) fields.set("source", byId("main").dataset.source);
  fields.set("file", event.dataTransfer.files[0]);
  send("/ui/upload", fields);
});

// Copying

addEventListener("click", async (event) => {
  const text = byId(event.target.dataset?.copy);
  if (!text) return;
  try {
    await navigator.clipboard.writeText(text.textContent);
    say("Copied", 2000);
  } catch {
    // Over plain HTTP, only localhost has a clipboard.
    getSelection().selectAllChildren(text);
    say(document.execCommand("copy") ? "Copied" : "Selected: copy it with the keyboard", 3000);
  }
});

// A picture that is wider than the screen starts at its source, and not at those who write it.
addEventListener("DOMContentLoaded", () => {
  const source = document.querySelector(".picture .source");
  const [box, frame] = [source, source?.closest(".picture")].map((element) => element?.getBoundingClientRect());
  if (source && box.right + box.width > frame.right) source.closest(".picture").scrollLeft = box.left - frame.left - 40;
});

// The live feed

const longestFeed = 500;

// A browser opens only six connections to a server, so a hidden tab lets go of its own.
const visible = async () => {
  while (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
};

async function follow(feed, light) {
  const show = (live) => {
    const text = live ? "Live" : "Reconnecting…";
    if (light.textContent !== text) light.textContent = text;
    light.classList.toggle("on", live);
  };
  show(true);
  while (feed.isConnected) {
    await visible();
    // A request that is held open for a while has reached the server.
    const held = setTimeout(show, 2000, true);
    try {
      const reply = await fetch(feed.dataset.next);
      // Signed out, or the registry was restored to before the cursor.
      if (reply.redirected || reply.status === 409) return feed.isConnected && location.reload();
      if (!reply.ok) throw new Error(reply.statusText);
      prepend(feed, parse(await reply.text()).getElementById("feed"));
      show(true);
    } catch {
      clearTimeout(held);
      show(false);
      await pause(3000);
    }
    clearTimeout(held);
    await pause(250);
  }
}

function prepend(feed, news) {
  feed.dataset.next = news.dataset.next;
  for (const item of news.children) item.classList.add("fresh");
  if (news.children.length) byId("no-changes")?.remove();
  feed.prepend(...news.children);
  if (feed.children.length > longestFeed) location.reload();
  feed.querySelectorAll("time").forEach(age);
}

// age keeps "just now" true on a page that stays open.
function age(time) {
  const minutes = (Date.now() - new Date(time.dateTime)) / 60000;
  const [size, unit] = [[24 * 60, "day"], [60, "hour"], [1, "minute"]].find(([size]) => minutes >= size) ?? [];
  if (!unit || !/ (ago|now)$/.test(time.textContent)) return;
  const text = new Intl.RelativeTimeFormat("en").format(-Math.floor(minutes / size), unit);
  if (time.textContent !== text) time.textContent = text;
}

addEventListener("DOMContentLoaded", () => byId("live") && follow(byId("feed"), byId("live")));
