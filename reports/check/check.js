// Says before the upload what the server would say after it. The form works without this.
const form = document.querySelector("form.check");
const { text, file } = form.elements;

function validate() {
  const chosen = file.files[0];
  const tooBig = chosen?.size > Number(file.dataset.mostBytes);
  file.setCustomValidity(tooBig ? file.dataset.tooBig : chosen && text.value.trim() ? file.dataset.both : "");
}

form.addEventListener("input", validate);
form.addEventListener("reset", () => {
  text.defaultValue = ""; // a refused text comes back as the box's first value
  file.setCustomValidity("");
});
