// Clicks through report.html as a reader would, and logs what it saw.

const changed = () => new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    observer.disconnect();
    resolve();
  });
  observer.observe(view, { childList: true });
});

async function click(element) {
  const done = changed();
  element.click();
  await done;
  if (view.querySelector(".warning")) throw new Error(`${location.hash}: ${view.textContent}`);
}

const tab = (text) => [...view.querySelectorAll(".tabs a")].find((a) => a.textContent.startsWith(`${text} (`));
const count = (text) => Number(tab(text)?.textContent.match(/\((\d+)\)$/)[1] ?? 0);

// Returns what the open list says that a number should be, if it says.
function recount(table, query) {
  const show = query.get("show");
  if (show === "wins" || show === "losses") return view.querySelector("[aria-current]").textContent.match(/\((\d+)\)$/)[1];
  const scored = /^table-(accuracy|sweep|inputs|confidence)/.test(table) && query.get("rule") !== "random";
  if (scored && !show) return (100 - 100 * count("missed") / count("all")).toFixed(1);
  if (table.startsWith("table-gap")) return (100 * view.querySelectorAll("tbody tr").length / count("all")).toFixed(1);
}

async function walk() {
  const seen = { Links: 0, Recounted: 0, Wrong: [] };
  // Browsers throttle a script that navigates hundreds of times, so each link's view is built directly.
  for (const link of document.querySelectorAll("main td a")) {
    const query = new URLSearchParams(link.hash.split("?")[1]);
    view.replaceChildren(h("div", {}, await tasksView(query)));
    const number = recount(link.closest("details").id, query);
    seen.Links++;
    seen.Recounted += number !== undefined;
    if (count("all") === 0 || Math.abs(number - parseFloat(link.textContent)) > 0.11) seen.Wrong.push(`${link.hash}: ${link.textContent}, not ${number}`);
  }

  const semantic = [...document.querySelectorAll("#table-rules tr")].find((row) => row.cells[0].textContent === "semantic");
  await click(semantic.querySelector("a"));
  await click(tab("outvoted"));
  await click(view.querySelector("tbody a"));
  seen.Task = view.innerText;
  await click(view.querySelector(".tabs a:not([aria-current])"));
  seen.OtherStrategy = view.innerText;
  await click(document.getElementById("back"));
  seen.Back = view.innerText;
  seen.Open = panel.open;
  seen.Injected = document.querySelectorAll("#injected").length;
  return seen;
}

walk().catch((error) => ({ Wrong: [String(error)] }))
  .then((seen) => console.log(`SEEN ${encodeURIComponent(JSON.stringify(seen))} `));
