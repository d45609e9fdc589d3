// Shows the view that the address names, in a panel over the report.

const panel = document.getElementById("panel");
const views = new Map([["#tasks", tasksView], ["#task", taskView]]);

async function route() {
  const hash = location.hash;
  const [name, query] = hash.split("?");
  if (!views.has(name)) return panel.close();
  let content;
  try {
    content = await views.get(name)(new URLSearchParams(query));
  } catch (error) {
    content = [h("p", { class: "warning" }, `This address names nothing in the report (${error.message}).`)];
  }
  if (hash !== location.hash) return;
  document.getElementById("view").replaceChildren(h("div", {}, content));
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
}

// No element has this id, so the report stays where it was scrolled to.
function closePanel() {
  location.hash = "report";
}

document.getElementById("back").onclick = () => history.back();
document.getElementById("close").onclick = closePanel;
panel.oncancel = closePanel;
panel.onclick = (event) => {
  if (event.target === panel && event.clientX < panel.offsetLeft) closePanel();
};
addEventListener("hashchange", route);
route();
