// https://pytorch.org/docs/stable/generated/torch.nn.Module.html
import type { LibraryModel } from "../../models.ts";

export const torch: LibraryModel = {
  library: "PyTorch",
  language: "python",
  classes: {
    "torch.nn.Module torch.nn.modules.*Module": {
      // A container such as `Sequential` calls the modules that it is given.
      hooks: "forward",
      methods: {
        __call__: { forwards: "self.forward", returns: "self.forward()" },
        "to cuda cpu eval train half float": { returns: "self" },
      },
    },
  },
  sinks: { "torch.load": "deserialisation" },
};
