// Shows a file: its name, under a preview if it is a picture that this browser can draw.

import { element, icon } from "./dom.js";

/** `load()` gives the file's content, and is called only for a picture. */
export function attachmentView({ name, media_type }, load) {
  const view = element("figure", { className: "attachment" }, element("figcaption", {}, icon("file"), name));
  // Without a preview (HEIC in most browsers, a lost connection) the name is enough.
  if (media_type.startsWith("image/"))
    picture(load).then(
      (image) => view.prepend(image),
      () => {},
    );
  return view;
}

export const fileView = (file) => attachmentView({ name: file.name, media_type: file.type }, () => file);

async function picture(load) {
  const image = element("img", { alt: "", src: URL.createObjectURL(await load()) });
  try {
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
    return image;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
