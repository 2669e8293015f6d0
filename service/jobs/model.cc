#include "service/jobs/model.h"

#include "core/embed/models.h"
#include "query/essays/meaning/encoding.h"
#include "storage/models/install.h"

namespace nearkin {

void DeclareModel(Fields& fields, std::string* folder) {
  fields.Path("model", folder, "The model's folder (default: NEARKIN_MODEL, or the installed one)")
      .ValueName("DIR");
}

void ModelRequest::Declare(Fields& fields) {
  fields
      .Choice<Action>("action", &action, {{"install", Action::kInstall}, {"show", Action::kShow}},
                      "Download it from the Hugging Face hub (223 MB), or say what is installed")
      .Argument("ACTION")
      .Local();
  DeclareModel(fields, &model);
}

Figures ModelInfo::figures() const {
  Figures all = {{"installed", installed}, {"folder", folder}};
  if (!installed) return all;
  all.insert(all.end(), {{"name", name},
                         {"fingerprint", fingerprint},
                         {"dimensions", dimensions},
                         {"layers", layers},
                         {"window", window},
                         {"pooling", pooling}});
  if (!prefix.empty()) all.push_back({"prefix", prefix});
  if (downloaded) all.push_back({"downloaded", Figure::Bytes{*downloaded}});
  return all;
}

absl::StatusOr<ModelInfo> RunJob(const ModelRequest& request, const JobContext& context) {
  NK_ASSIGN_OR_RETURN(const ModelFolder folder, ModelFolder::Choose(request.model));
  ModelInfo info = {.folder = folder.path};
  if (request.action == ModelRequest::Action::kInstall) {
    NK_ASSIGN_OR_RETURN(info.downloaded,
                        InstallDefaultModel(folder, context.workers, context.observer));
  }
  const absl::StatusOr<Encoder> encoder = folder.Load(context.workers);
  if (!folder.HasModel()) {
    context.observer.Note(Message(encoder.status()));
    return info;
  }
  NK_RETURN_IF_ERROR(encoder.status());
  const ModelConfig& config = encoder->config();
  info.installed = true;
  info.name = encoder->name();
  info.fingerprint = encoder->fingerprint();
  info.dimensions = config.width;
  info.layers = config.layers;
  info.window = config.window;
  info.pooling = config.pooling == ModelConfig::Pooling::kMean ? "mean" : "cls";
  info.prefix = config.prefix;
  return info;
}

void DeclareMeaning(Fields& fields, MeaningOptions* options) {
  fields.Add("meaning", &options->on,
             "Also find rewritten and translated passages, as leads that change no score");
  DeclareModel(fields, &options->model.named);
}

}  // namespace nearkin
