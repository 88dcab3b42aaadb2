// The three ways to bring a file: the button, a drop anywhere on the page, and a paste.

import { byId } from "./dom.js";

/** Calls `receive` with a list of one file or more. */
export function onFiles(receive) {
  const picker = byId("picker");
  byId("attach").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files.length) receive([...picker.files]);
    picker.value = ""; // or choosing the same file again would be no change
  };

  document.addEventListener("paste", (event) => {
    const { files, types } = event.clipboardData;
    // Office programs put a picture of the copied text beside it, and the text is what was meant.
    const isText = types.includes("text/plain") && types.includes("text/html");
    if (!files.length || isText) return;
    event.preventDefault();
    receive([...files]);
  });

  // Entering a child leaves its parent, so the page is left only when the count returns to zero.
  let depth = 0;
  const onDrag = (name, nextDepth) =>
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      depth = nextDepth();
      byId("dropzone").hidden = depth === 0;
      if (name === "drop" && event.dataTransfer.files.length) receive([...event.dataTransfer.files]);
    });
  onDrag("dragenter", () => depth + 1);
  onDrag("dragover", () => depth);
  onDrag("dragleave", () => Math.max(depth - 1, 0));
  onDrag("drop", () => 0);
}
