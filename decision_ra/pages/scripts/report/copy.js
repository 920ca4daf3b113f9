// Buttons that copy a text.

const COPIED_NOTICE_MS = 2000;

// A page that is served over plain HTTP has no navigator.clipboard.
function copyTheOldWay(text) {
  const fillClipboard = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fillClipboard);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fillClipboard);
  return copied;
}

export function copyOnClick(button, getText) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    const text = getText();
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    if (copied || copyTheOldWay(text)) {
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), COPIED_NOTICE_MS);
    } else {
      prompt("Copy this:", text);
    }
  });
}

for (const button of document.querySelectorAll(".command button")) {
  copyOnClick(button, () => button.previousElementSibling.textContent);
}
