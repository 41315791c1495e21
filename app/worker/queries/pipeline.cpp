// Lines the rows up, and has the device reduce those whose bytes have changed.
#include "app/worker/queries/pipeline.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "app/worker/queries/array.hpp"
#include "app/worker/query_cache.hpp"
#include "gpu/model/digit.hpp"
#include "gpu/raster/density.hpp"

namespace warpwalk {
namespace {

class PipelineBuilder {
 public:
  PipelineBuilder(QueryContext& context, const PipelineQuery& query)
      : context_(context),
        timeline_(context.timeline()),
        query_(query),
        plan_(plan_pipeline(timeline_, context.step)),
        stage_(context.step > 0 ? &timeline_.stage_of(context.step) : nullptr),
        columns_(std::max(timeline_.primary_length(), 1)) {}

  PipelineQuery::Answer build() {
    if (plan_.rows.empty()) return {};
    made_.link = plan_.link;
    made_.linked =
        plan_.link != Link::none && context_.step >= timeline_.stages[plan_.last_stage].last_step();
    choose_rows();
    share_height();
    if (query_.cache->run.lock().get() != &context_.run_info()) query_.cache->rows.clear();
    for (PipelineRow& row : made_.rows) add_picture(row);
    const bool has_ranges = made_.link == Link::ranges && made_.linked && add_range_ribbons();
    fill_lens(has_ranges);
    *query_.cache = {context_.source().share_run_info()};
    for (const PipelineRow& row : made_.rows) query_.cache->rows.push_back({row.picture, row.lens});
    return std::move(made_);
  }

 private:
  using Link = PipelinePlan::Link;
  using Style = PipelineRow::Style;

  bool is_result(const PipelinePlan::Row& row) const {
    return plan_.link != Link::none && &row == &plan_.rows.back();
  }

  /// A histogram's counts go digit by digit, so they do not line up with the keys.
  double pitch_of(const PipelinePlan::Row& row) const {
    if (row.length == columns_ || is_result(row)) return 1;
    const Stage& stage = timeline_.stages[row.first_stage];
    const double aligned = context_.alignment.pitch(stage.last_step(), row.last_buffer);
    if (aligned <= 1 || digit_of(stage).bits > 0) return 0;
    const double rounded = std::bit_ceil(static_cast<unsigned>(std::ceil(aligned)));
    return std::ceil(columns_ / rounded) == row.length ? rounded : aligned;
  }

  PipelineRow row_for(const PipelinePlan::Row& planned) const {
    const BufferInfo& info = timeline_.buffers[planned.buffer];
    PipelineRow row{.buffer = planned.buffer, .pitch = pitch_of(planned)};
    row.to_come = planned.produced && planned.first_stage > timeline_.stage_index(context_.step);
    // What a later swap will bring here is stale, and has another row's name.
    const bool stale = row.to_come && planned.buffer != planned.last_buffer;
    if (stale) row.buffer = planned.last_buffer;
    row.length = stale ? Content::absent : timeline_.length(context_.step, row.buffer);
    const bool has_data_role =
        info.role != Role::values && info.role != Role::cell_begin && info.role != Role::cell_end;
    const bool holds_data =
        is_result(planned) || info.input || has_data_role || (!planned.produced && row.pitch == 1);
    row.style = planned.length == 1 && columns_ > 1 && !is_result(planned) ? Style::single
                : row.pitch > 1                                            ? Style::blocks
                : holds_data                                               ? Style::values
                                                                           : Style::curve;
    const bool used = stage_ != nullptr && !stale && stage_->use_of(row.buffer) != nullptr;
    row.written = !stale && stage_ != nullptr && !row.to_come &&
                  (stage_->may_write(row.buffer) ||
                   (!stage_->does_work() && timeline_.may_change(context_.step, row.buffer)));
    row.read = used && !row.written;
    const double extent = row.pitch > 0 ? columns_ / row.pitch : std::max(planned.length, 1);
    row.first = query_.zoom.begin * extent;
    row.count = query_.zoom.width * extent;
    if (is_result(planned)) {
      row.first = query_.result_first.value_or(0);
      if (!query_.result_first) row.count = std::max(columns_, planned.length);
    }
    return row;
  }

  /// Between a launch's barriers, its shared array stands in the row that the launch will fill.
  void show_shared_array() {
    const int shared = main_buffer(timeline_, context_.step);
    const BufferInfo& info = timeline_.buffers[shared];
    const auto written = std::ranges::find_if(stage_->uses, &BufferUse::writes_global);
    if (!info.shared || info.type.form != CellType::Form::number || written == stage_->uses.end())
      return;
    for (PipelineRow& row : made_.rows) {
      if (row.buffer != written->buffer || !row.written) continue;
      const auto anchor = std::ranges::find_if(made_.rows, [&](const PipelineRow& other) {
        return other.buffer == std::ranges::find(stage_->uses, false, &BufferUse::shared)->buffer;
      });
      const double span =
          cells_of_block(*stage_) * (anchor != made_.rows.end() ? std::max(anchor->pitch, 1.0) : 1);
      row.in_place_of = std::exchange(row.buffer, shared);
      row.length = context_.length(shared);
      row.pitch = span / std::max(timeline_.cells_per_block(context_.step, shared), 1);
      row.first = query_.zoom.begin * columns_ / row.pitch;
      row.count = query_.zoom.width * columns_ / row.pitch;
    }
  }

  /// Where there are too many, those that this step has nothing to do with go, the shortest first.
  void choose_rows() {
    const int source =
        plan_.link == Link::ranges ? static_cast<int>(plan_.rows.size()) - 3 : plan_.source;
    std::vector<PipelineRow> rows;
    for (const PipelinePlan::Row& planned : plan_.rows) rows.push_back(row_for(planned));
    std::vector<int> kept(rows.size());
    std::iota(kept.begin(), kept.end(), 0);
    std::ranges::stable_sort(kept, std::greater{}, [&](int at) {
      const bool needed =
          at == source || at + 1 == std::ssize(rows) || (plan_.link == Link::ranges && at > source);
      return std::tuple(needed, rows[at].read || rows[at].written, plan_.rows[at].length);
    });
    kept.resize(std::min<std::size_t>(kept.size(), std::max(query_.most_rows, 3)));
    std::ranges::sort(kept);
    for (const int at : kept) {
      if (at == source) made_.source = static_cast<int>(made_.rows.size());
      made_.rows.push_back(std::move(rows[at]));
    }
    if (timeline_.ends_at_barrier(context_.step)) show_shared_array();
  }

  void share_height() {
    float y = 0;
    for (PipelineRow& row : made_.rows) {
      if (&row == &made_.rows.back() && made_.link != Link::none)
        y += query_.ribbons ? 1.35F : 0.2F;
      row.top = y;
      y += row.style == Style::values   ? 1.15F
           : row.style == Style::curve  ? 1
           : row.style == Style::blocks ? 0.5F
                                        : 0.45F;
      row.bottom = y;
    }
    // A few rows do not grow to fill a tall view.
    const float total = std::max(y, 2.2F);
    for (PipelineRow& row : made_.rows) {
      row.top /= total;
      row.bottom /= total;
    }
  }

  RowPicture::Key key_of(const PipelineRow& row) const {
    const CellRange cells = cells_in_view({row.first, row.count}, 1, row.length);
    const bool in_flux = context_.line || (timeline_.ends_at_barrier(context_.step) &&
                                           stage_->may_write(row.buffer));
    const int stages_done = timeline_.stage_index(context_.step) + 1;
    const auto width = static_cast<int>(query_.width * std::min(cells.count() / row.count, 1.0));
    const bool dense = row.style == Style::values && row.in_place_of < 0 &&
                       row.count > query_.width / 3.0 && cells.count() > 0;
    const auto height = static_cast<int>(
        std::lround((row.bottom - row.top) * static_cast<float>(query_.height) * 0.82F));
    return {row.buffer, in_flux ? -context_.step : timeline_.content(stages_done, row.buffer).id,
            cells, std::clamp(width, 1, max_picture_side),
            dense ? std::clamp(height, 1, max_picture_side) : 0};
  }

  void add_picture(PipelineRow& row) {
    if (row.length == Content::absent) return;
    const RowPicture::Key key = key_of(row);
    RowPicture::Key before_swap = key;
    if (stage_ != nullptr && !stage_->may_write(key.buffer) &&
        stage_->name_before(key.buffer) != key.buffer) {
      before_swap.buffer = stage_->name_before(key.buffer);
      before_swap.content =
          timeline_.content(timeline_.stage_index(context_.step), before_swap.buffer).id;
    }
    for (const RowPictureCache::Row& cached : query_.cache->rows) {
      const std::shared_ptr<const RowPicture> known = cached.picture.lock();
      if (known != nullptr && !context_.line && (known->key == key || known->key == before_swap))
        row.picture = known;
    }
    if (row.picture == nullptr) row.picture = make_picture(row, key);
    if (row.in_place_of >= 0) row.style = Style::curve;
    if (holds_flags(row, row.picture->range)) row.style = Style::share;
  }

  /// Whether a row on the way from the input to the result holds both 0 and 1, or only 1.
  bool holds_flags(const PipelineRow& row, const std::optional<Interval>& range) const {
    const BufferInfo& info = timeline_.buffers[row.buffer];
    return (row.style == Style::curve ||
            (row.style == Style::values && info.role == Role::per_item)) &&
           !info.shared && !is_float(info.type.fields[0].scalar) && range && range->low >= 0 &&
           range->high == 1;
  }

  /// For the result of a scatter, the picture of the values before they moved; otherwise null.
  const RowPicture* source_of(const PipelineRow& row) const {
    const bool has_moved =
        made_.link == Link::scatter && &row == &made_.rows.back() && row.in_place_of < 0;
    return has_moved ? made_.rows[made_.source].picture.get() : nullptr;
  }

  Interval axis_of(const PipelineRow& row, const RowPicture::Key& key, Interval range) const {
    // A value keeps its colour and its height when it moves to the result.
    if (const RowPicture* source = source_of(row);
        source != nullptr && range.low >= source->axis.low && range.high <= source->axis.high)
      return source->axis;
    const bool from_zero = (key.height == 0 || holds_flags(row, range)) &&
                           (row.style != Style::curve || query_.zoom.is_whole() ||
                            row.in_place_of >= 0 || range.high <= 1);
    if (from_zero) range = {std::min(range.low, 0.0), std::max(range.high, 0.0)};
    return row.style == Style::values ? round_axis(range) : range;
  }

  std::shared_ptr<const RowPicture> make_picture(const PipelineRow& row, RowPicture::Key key) {
    Device& device = context_.device();
    const Column column = column_of(context_.view(row.buffer), 0);
    const CellRange cells = key.cells;
    const auto axis = [&](Interval range) { return axis_of(row, key, range); };
    const BinGrid image{cells.begin, cells.count(), key.width, key.height};
    // The slices of a long row are the columns of its image, so that one pass gives both.
    const bool is_long = cells.count() > key.width;
    Profile found;
    if (!is_long || key.height == 0) {
      const int slices = is_long ? std::max(key.width / 2, 1) : cells.count();
      found = profile(device, column, {cells.begin, cells.count(), slices});
    } else if (const RowPicture* source = source_of(row)) {
      found = profile(device, column, image, source->axis);
    } else {
      found = profile_on_own_axis(device, column, image, axis,
                                  context_.cache().last_ranges[{row.buffer, 0}]);
    }
    const std::optional<Interval> range = found.summary.drawable;
    auto made = std::make_shared<RowPicture>(
        RowPicture{key, std::move(found.slices), range, axis(range.value_or(Interval()))});
    if (row.count <= query_.width / 3.0 || row.style == Style::single)
      made->cells = context_.cells(row.buffer, cells.begin, cells.count());
    if (key.height == 0 || holds_flags(row, range)) return made;
    if (found.bins.grid != image || found.bins.axis != made->axis)
      found.bins = bin_values(device, column, image, made->axis);
    made->density = share_picture(context_, draw_density(device, found.bins, key.height, 0.68F));
    return made;
  }

  /// The two rows are bounds in the last one if their ranges ascend, and cover it when all are
  /// seen.
  bool add_range_ribbons() {
    const auto& begins = made_.rows[made_.source].picture;
    const auto& ends = made_.rows[made_.source + 1].picture;
    if (begins == nullptr || ends == nullptr || ends->slices.empty()) return false;
    const CellRange cells = ends->key.cells;
    const auto slices = std::ssize(ends->slices);
    const auto each = slices <= 128 && slices == cells.count() ? 1 : (slices + 23) / 24;
    const auto cell_at = [&](std::int64_t slice) {
      return cells.begin +
             static_cast<int>(std::min<std::int64_t>(slice, slices) * cells.count() / slices);
    };
    std::vector<Ribbon> ribbons;
    double covered = 0;
    for (std::int64_t first = 0; first < slices; first += each) {
      double count = 0;
      double end = 0;
      for (std::int64_t at = first; at < std::min<std::int64_t>(first + each, slices); ++at) {
        count += ends->slices[at].sum - begins->slices[at].sum;
        end = std::max(end, ends->slices[at].range.high);
      }
      if (count == 0) continue;
      if (count < 0 || end > made_.rows.back().length ||
          end - count < (ribbons.empty() ? 0 : ribbons.back().to.end))
        return false;
      ribbons.push_back({{cell_at(first), cell_at(first + each)},
                         {static_cast<int>(end - count), static_cast<int>(end)}});
      covered += count;
    }
    if (query_.zoom.is_whole() && covered != made_.rows.back().length) return false;
    made_.ranges = {Moves::Evidence::values, cell_at(each) - cell_at(0), std::move(ribbons)};
    return true;
  }

  /// Most cells of a grid are empty, so the lens starts at one that is not.
  int first_full_cell() {
    const Ribbon widest = std::ranges::max(made_.ranges.ribbons, {},
                                           [](const Ribbon& ribbon) { return ribbon.to.count(); });
    const Cells ends = context_.cells(made_.rows[made_.source + 1].buffer, widest.from.begin,
                                      std::min(widest.from.count(), 1 << 14));
    const auto full =
        std::ranges::find_if(ends.values, [](const Value& end) { return end.as<int>() > 0; });
    return ends.first + static_cast<int>(full - ends.values.begin());
  }

  /// A row that has kept its picture has kept its cells.
  Cells lens_of(const PipelineRow& row, int first, int count) {
    for (const RowPictureCache::Row& cached : query_.cache->rows) {
      if (cached.picture.lock() == row.picture && cached.lens.first == first &&
          std::ssize(cached.lens.values) == count)
        return {row.buffer, first, cached.lens.values};
    }
    return context_.cells(row.buffer, first, count);
  }

  void fill_lens(bool has_ranges) {
    const PipelineRow& source = made_.rows[made_.source];
    const int length = source.pitch == 1 ? columns_ : std::max(source.length, 0);
    if (length == 0) return;
    const double share =
        std::clamp(query_.lens.value_or(query_.zoom.begin + query_.zoom.width * 0.55),
                   query_.zoom.begin, query_.zoom.end());
    const bool chooses = !query_.lens && !made_.ranges.ribbons.empty();
    made_.lens_cell =
        std::min(chooses ? first_full_cell() : static_cast<int>(share * length), length - 1);
    const int count = std::min(query_.lens_cells, length);
    const int first = std::clamp(made_.lens_cell - count / 2, 0, length - count);
    made_.lens = {first, first + count};
    for (PipelineRow& row : made_.rows) {
      const bool is_last = made_.link != Link::none && &row == &made_.rows.back();
      if (count == 0 || row.picture == nullptr || is_last || row.in_place_of >= 0) continue;
      if (row.pitch > 1 && source.pitch == 1) {
        const auto block = static_cast<int>(first / row.pitch);
        row.lens =
            lens_of(row, block, static_cast<int>((first + count - 1) / row.pitch) - block + 1);
      } else if (row.length == length && row.pitch == source.pitch) {
        row.lens = lens_of(row, first, count);
      }
    }
    if (has_ranges) add_ranges_in_lens();
  }

  void add_ranges_in_lens() {
    const Cells& begins = made_.rows[made_.source].lens;
    const Cells& ends = made_.rows[made_.source + 1].lens;
    const PipelineRow& order = made_.rows.back();
    for (int cell = begins.first; cell < std::min(begins.end(), ends.end()); ++cell) {
      const CellRange range{begins.at(cell)->as<int>(), ends.at(cell)->as<int>()};
      if (range.begin < 0 || range.end <= range.begin || range.end > order.length) continue;
      made_.ranges.in_lens.push_back({cell, range.begin,
                                      context_.cells(order.buffer, range.begin, 1).values.at(0),
                                      range.count()});
    }
  }

  QueryContext& context_;
  const Timeline& timeline_;
  const PipelineQuery& query_;
  const PipelinePlan plan_;
  const Stage* const stage_;
  const int columns_;
  PipelineQuery::Answer made_;
};

}  // namespace

PipelineQuery::Answer PipelineQuery::answer(QueryContext& context) const {
  return PipelineBuilder(context, *this).build();
}

}  // namespace warpwalk
