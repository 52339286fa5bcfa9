#include "trace/bvh.h"

#if VOXRENDER_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/parallel.h"

namespace voxrender {

struct Bvh {
    std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{nullptr, rtcReleaseScene};
};

namespace {

#if VOXRENDER_EMBREE_MAJOR >= 4
using Context = RTCRayQueryContext;
#else
using Context = RTCIntersectContext;
#endif

// Embree hands the context back to the callbacks, so the rest of a query rides behind it.
struct Query {
    Context context;
    const Stage* stage;
    Seen seen;
    Rays* rays;
    Hits* hits;  // Null for shadow rays.
};

void check(RTCDevice device) {
    const RTCError error = rtcGetDeviceError(device);
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE) {
        throw Error("voxrender", fmt::format("Embree failed with error {}", int(error)));
    }
}

// A device is made once, on first use, and holds nothing of any scene.
template <Isa Cap>
RTCDevice shared_device(const char* configuration) {
    static RTCDeviceTy* const device = rtcNewDevice(configuration);
    if (device == nullptr) check(nullptr);
    return device;
}

RTCDevice device_for(Isa isa) {
    if (isa == Isa::baseline) return shared_device<Isa::baseline>("max_isa=sse2");
    if (isa == Isa::sse4) return shared_device<Isa::sse4>("max_isa=sse4.2");
    if (isa == Isa::avx2) return shared_device<Isa::avx2>("max_isa=avx2");
    return shared_device<Isa::best>("");
}

// Padded, so that Embree's rounding, which differs between CPUs, never hides a box from the kernel.
void bound_box(const RTCBoundsFunctionArguments* arguments) {
    const Stage& stage = *static_cast<const Stage*>(arguments->geometryUserPtr);
    const StageBox& box = stage.boxes[arguments->primID];
    const auto around = transform_box<double>(stage.bodies[box.body].to_scene, box.low, box.high);
    const glm::dvec3 reach = glm::max(-around.low, around.high);
    const double padding = 1.0 / 128 + 1e-5 * (reach.x + reach.y + reach.z);
    const glm::vec3 low = around.low - padding;
    const glm::vec3 high = around.high + padding;
    *arguments->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

float embree_far(float far) {
    return far == blocked ? -INFINITY : far;
}

// Embree calls back with 1, 4, 8 or 16 neighbouring rays. The kernel reads our own copies of them.
void test_box(const int* valid, Context* context, unsigned box, RTCRayN* packet, unsigned width) {
    const Query& query = *reinterpret_cast<const Query*>(context);
    if (!is_seen(query.stage->boxes[box], query.seen)) return;
    Candidate candidate{.box = box, .begin = batch_size};
    for (unsigned lane = 0; lane < width; ++lane) {
        if (valid[lane] == 0) continue;
        const int ray = RTCRayN_id(packet, width, lane);
        candidate.begin = std::min(candidate.begin, ray);
        candidate.end = std::max(candidate.end, ray + 1);
    }
    if (query.hits != nullptr) {
        find_hits(*query.stage, {&candidate, 1}, *query.rays, *query.hits);
    } else {
        find_blockers(*query.stage, {&candidate, 1}, *query.rays);
    }
    for (unsigned lane = 0; lane < width; ++lane) {
        if (valid[lane] == 0) continue;
        const float far = query.rays->far[RTCRayN_id(packet, width, lane)];
        RTCRayN_tfar(packet, width, lane) = embree_far(far);
    }
}

std::shared_ptr<Bvh> build_bvh(const Stage& stage) {
    RTCDevice device = device_for(stage.isa);
    auto bvh = std::make_shared<Bvh>();
    bvh->scene.reset(rtcNewScene(device));
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    check(device);
    rtcSetGeometryUserPrimitiveCount(geometry, stage.boxes.size());
    rtcSetGeometryUserData(geometry, const_cast<Stage*>(&stage));
    rtcSetGeometryBoundsFunction(geometry, bound_box, nullptr);
    rtcSetGeometryIntersectFunction(geometry, [](const RTCIntersectFunctionNArguments* a) {
        test_box(a->valid, a->context, a->primID, RTCRayHitN_RayN(a->rayhit, a->N), a->N);
    });
    rtcSetGeometryOccludedFunction(geometry, [](const RTCOccludedFunctionNArguments* a) {
        test_box(a->valid, a->context, a->primID, a->ray, a->N);
    });
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(bvh->scene.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(bvh->scene.get());
    check(device);
    return bvh;
}

RTCScene embree_scene(const Stage& stage) {
    // While it waits for the build, this thread must not pick up a task that needs the result.
    std::call_once(stage.bvh_built, [&] { isolated([&] { stage.bvh = build_bvh(stage); }); });
    return stage.bvh->scene.get();
}

void trace_packet(RTCScene scene, Query& query, const int* valid, RTCRayHit16& packet) {
#if VOXRENDER_EMBREE_MAJOR >= 4
    rtcInitRayQueryContext(&query.context);
    RTCIntersectArguments nearest;
    rtcInitIntersectArguments(&nearest);
    RTCOccludedArguments any;
    rtcInitOccludedArguments(&any);
    nearest.context = any.context = &query.context;
    if (query.rays->parallel) nearest.flags = any.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    if (query.hits != nullptr) return rtcIntersect16(valid, scene, &packet, &nearest);
    rtcOccluded16(valid, scene, &packet.ray, &any);
#else
    rtcInitIntersectContext(&query.context);
    if (query.rays->parallel) query.context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    if (query.hits != nullptr) return rtcIntersect16(valid, scene, &query.context, &packet);
    rtcOccluded16(valid, scene, &query.context, &packet.ray);
#endif
}

void trace(Query query) {
    RTCScene scene = embree_scene(*query.stage);
    const Rays& rays = *query.rays;
    RTCRayHit16 packet{};
    RTCRay16& ray = packet.ray;
    alignas(64) std::array<int, ray_group> valid{};
    for (int first = 0; first < rays.count; first += ray_group) {
        int any_valid = 0;
        for (int lane = 0; lane < ray_group; ++lane) {
            valid[lane] = rays.far[first + lane] > rays.near ? -1 : 0;
            any_valid |= valid[lane];
            ray.id[lane] = first + lane;
            ray.mask[lane] = UINT32_MAX;
            ray.tnear[lane] = rays.near;
            packet.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
        }
        if (any_valid == 0) continue;
        const std::array origins = {ray.org_x, ray.org_y, ray.org_z};
        const std::array directions = {ray.dir_x, ray.dir_y, ray.dir_z};
        for (int axis = 0; axis < 3; ++axis) {
            std::copy_n(&rays.origin[axis][first], ray_group, origins[axis]);
            std::copy_n(&rays.direction[axis][rays.parallel ? 0 : first], ray_group,
                        directions[axis]);
        }
        std::copy_n(&rays.far[first], ray_group, ray.tfar);
        trace_packet(scene, query, valid.data(), packet);
    }
}

}  // namespace

void trace_hits(const Stage& stage, Seen seen, Rays& rays, Hits& hits) {
    trace({{}, &stage, seen, &rays, &hits});
}

void trace_blockers(const Stage& stage, Seen seen, Rays& rays) {
    trace({{}, &stage, seen, &rays, nullptr});
}

void add_boxes_near(const Stage& stage, glm::vec3 centre, float radius,
                    std::vector<std::uint32_t>& boxes) {
    RTCPointQuery query{centre.x, centre.y, centre.z, 0, radius};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    const auto add = [](RTCPointQueryFunctionArguments* arguments) {
        static_cast<std::vector<std::uint32_t>*>(arguments->userPtr)->push_back(arguments->primID);
        return false;
    };
    rtcPointQuery(embree_scene(stage), &query, &context, add, &boxes);
}

}  // namespace voxrender
