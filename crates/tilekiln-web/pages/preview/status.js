// How the latest run went.

/** @param {Error} [loss] A file that the page could not load. */
function showStatus(loss) {
  const { run, status, art } = shown;
  const lost = loss && `${loss.message} Keep this page in the output folder, and build again.`;
  const error = run?.error ?? lost;
  const counts = error ? {} : (status?.counts ?? {});
  const levels = /** @type {Level[]} */ (["error", "warn", "note"]).filter(
    (level) => counts[level],
  );
  const className = error ? "error" : (levels[0] ?? "");
  const totals = levels.map((level) => counted(counts[level] ?? 0, LEVEL_NOUNS[level]));
  const isCheck = run?.purpose === "check";
  const hasFailed = className === "error";
  const verdict = hasFailed
    ? `${isCheck ? "Check" : "Build"} failed`
    : (totals[0] ?? (isCheck ? "Checked" : "Built"));
  Object.assign(part("status"), { className, textContent: verdict });
  part("time").replaceChildren(timeOf(run));
  document.title = `${hasFailed ? "Failed: " : ""}tilekiln preview`;

  const isDraft = Boolean(art?.folder) && !error;
  const provenance = isDraft
    ? "The art below failed, and was not published."
    : art && (hasFailed || isCheck) && "The art below is from an earlier build.";
  const title = [
    error ? "It could not run." : totals.length > 0 && `${totals.join(", ")}.`,
    provenance,
  ]
    .filter(Boolean)
    .join(" ");
  const content = () => [
    keyed("findings", box("stack", ...(error ? [make("pre", {}, error)] : findingList(status)))),
  ];
  // Warnings start folded, and errors open, whatever was done to the other.
  const panel = fold(`findings:${error ? "error text" : className}`, title, content, hasFailed);
  panel.className = className;
  keepingPlace(() => part("findings").replaceChildren(title ? panel : ""));
}

/** @param {RunStatus | undefined} status */
function findingList(status) {
  const { counts = {}, findings = [] } = status ?? {};
  const count = Object.values(counts).reduce((sum, one) => sum + one, 0);
  if (count === 0) return [remark("Build again to see the art as it is now.")];
  const entries = findings.map(({ level, file, message, rule, help }) =>
    box(
      level,
      make(
        "p",
        {},
        make("span", { className: "level" }, file),
        ": ",
        ...prose(message),
        ` [${rule}]`,
      ),
      remark(...prose(help)),
    ),
  );
  const report = keyed(
    "report",
    make(
      "a",
      { href: "report.html" },
      `See ${counted(count, "finding")} by cause, drawn on the art`,
    ),
  );
  return [
    report,
    ...entries,
    count > findings.length ? remark(`The report has the other ${count - findings.length}.`) : "",
  ];
}
