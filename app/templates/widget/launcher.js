// Runs on the shop's page: a button, and the chat in a frame, whose side of this is static/chat/embed.js.
// It makes no global, inline style or markup from text, so a strict Content-Security-Policy lets it run.

((bot, style) => {
  "use strict";

  const TAG = "sangdam-chat";
  const WORDS = {
    en: { open: "Open the chat", close: "Close the chat", unread: "New reply" },
    ko: { open: "상담 채팅 열기", close: "상담 채팅 닫기", unread: "새 답변" },
  };
  const CHAT_ICON =
    "M8 4.5h8a4.5 4.5 0 0 1 4.5 4.5v3.5A4.5 4.5 0 0 1 16 17h-4.5L7 20.5v-3.6a4.5 4.5 0 0 1-3.5-4.4V9" +
    "A4.5 4.5 0 0 1 8 4.5zM9 10.5q3 3.2 6 0";
  const CLOSE_ICON = "M6 9.5l6 6 6-6";

  if (!bot.origins.includes(location.origin)) {
    console.error(
      `Sangdam: the chat is not shown, because the bot does not list ${location.origin}. ` +
        "Add it under `origins` in bot.yml.",
    );
    return;
  }

  const address = new URL("widget", document.currentScript.src);
  const storageKey = `sangdam:${address}`;
  const small = matchMedia("(max-width: 480px), (max-height: 480px)");
  const wishes = [...navigator.languages.map((tag) => tag.split("-")[0]), bot.language];
  const lang = wishes.find((code) => Object.hasOwn(WORDS, code)) ?? "en";
  const words = WORDS[lang];

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  const launcher = element("button", { type: "button", lang, ariaHasPopup: "dialog" });
  const panel = element("dialog", { ariaLabel: bot.name });
  const frame = element("iframe", { title: bot.name, src: address, onload: connect });
  const status = element("span", { role: "status", lang });
  let port = null; // set once the chat has answered
  let unread = false;

  function mount() {
    if (document.querySelector(TAG)) return; // the tag was pasted twice
    const host = element(TAG);
    const root = host.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    root.adoptedStyleSheets = [sheet];
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.ariaHidden = "true";
    svg.append(path);
    launcher.append(svg);
    root.append(launcher, panel, status);
    // Beside the body, it is out of the shop's layout, and stays when a script replaces the body.
    document.documentElement.append(host);

    launcher.onclick = () => (panel.open ? close() : open());
    root.addEventListener("keydown", ({ key }) => key === "Escape" && panel.open && close());
    panel.oncancel = close; // a phone's back gesture
    small.onchange = () => panel.open && open();
    draw();
    // Another tab, or a later page, may have carried the conversation on.
    const share = () => port?.postMessage({ kept: kept() });
    window.addEventListener("storage", ({ key }) => key === storageKey && share());
    window.addEventListener("pageshow", share);
    if (Date.now() < kept()?.watchUntil) load();
  }

  function load() {
    if (!frame.isConnected) panel.append(frame);
  }

  /** A channel of our own, so that the shop's `message` listeners hear nothing. */
  function connect() {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      if (data.kind === "ready") {
        port = port1;
        if (panel.open) open();
      }
      if (data.kind === "close") close();
      if (data.kind === "keep") keep(data.name, data.value);
      if (data.kind === "news") {
        unread = data.unread;
        keep("watchUntil", data.watchUntil);
        draw();
      }
    };
    frame.contentWindow.postMessage({ kept: kept() }, address.origin, [port2]);
  }

  function open() {
    load();
    panel.close();
    // It covers a phone's screen only once the chat is there, with its own button to close it.
    if (small.matches && port) panel.showModal();
    else panel.show();
    (port ? frame : launcher).focus();
    port?.postMessage({ open: true });
    draw();
  }

  function close() {
    panel.close();
    launcher.focus();
    port?.postMessage({ open: false });
    draw();
  }

  function draw() {
    const marked = unread && !panel.open;
    const news = marked ? words.unread : "";
    launcher.ariaLabel = panel.open ? words.close : words.open + (news && ` (${news})`);
    launcher.ariaExpanded = panel.open;
    launcher.classList.toggle("unread", marked);
    path.setAttribute("d", panel.open ? CLOSE_ICON : CHAT_ICON);
    if (status.textContent !== news) status.textContent = news;
  }

  function kept() {
    try {
      return JSON.parse(localStorage.getItem(storageKey));
    } catch {
      return null;
    }
  }

  function keep(name, value) {
    try {
      localStorage.setItem(storageKey, JSON.stringify({ ...kept(), [name]: value }));
    } catch {
      // Blocked or full: the chat works and forgets.
    }
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", mount);
  else mount();
})({{ bot | tojson }}, {{ style | tojson }});
