function preview(name, url) {
  const className = "checkerboard";
  if (/\.(mp4|webm)$/i.test(name)) {
    return [element("video", { className, src: url, muted: true, loop: true, autoplay: true })];
  }
  if (!/\.(a?png|gif|webp|jpe?g|bmp)$/i.test(name)) return [];
  const image = element("img", { className, loading: "lazy", decoding: "async", alt: name, src: url });
  // Of a long sheet, the top is easier to know than the whole in a sliver.
  image.onload = () => image.classList.toggle("tall", image.naturalHeight > Math.max(900, image.naturalWidth));
  return [image];
}

function figure([name, url]) {
  const caption = element("figcaption", { title: name }, name);
  return element("figure", {}, element("a", { href: url }, ...preview(name, url), caption));
}

byId("suite").textContent = data.suite;
data.jobs.forEach((job, number) => {
  const id = `job-${number}`;
  const count = element("span", { className: "quiet" }, job.error ? "" : counted(job.cells, "cell"));
  const files = element("div", { className: "files" });
  for (const file of job.files) files.append(figure(file));
  byId("jobs").append(element("a", { href: `#${id}`, className: job.error ? "error" : "" }, job.name));
  byId("sections").append(
    element("section", { id }, element("h2", {}, job.name, count), element("pre", { className: "error" }, job.error), files),
  );
});
